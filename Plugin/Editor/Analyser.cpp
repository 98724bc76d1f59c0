#include "Plugin/Editor/Analyser.h"

#include "Engine/Dsp/RealFft.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace lull::plugin {
namespace {

/// At least 32 ms, which separates the harmonics of a low voice.
constexpr double windowSeconds = 0.032;
constexpr float silentPower = 1e-20F;

float hertzAt(float band) {
    return Slice::lowestHertz * std::pow(Slice::highestHertz / Slice::lowestHertz, band / Slice::bands);
}

float tamed(float sample) {
    return std::isfinite(sample) ? std::clamp(sample, -16.0F, 16.0F) : 0.0F;
}

} // namespace

float Slice::heightOf(float hertz) {
    return std::log(hertz / lowestHertz) / std::log(highestHertz / lowestHertz);
}

/// Sums the power spectra of several signals, and reads the sum off in logarithmic bands.
class Analyser::Spectrum {
public:
    explicit Spectrum(int sampleRate)
        : window_(std::bit_ceil(static_cast<std::size_t>(sampleRate * windowSeconds))),
          fft_(static_cast<int>(window_.size())), windowed_(window_.size()), bins_(window_.size() / 2 + 1),
          power_(bins_.size()), binsPerHertz_(static_cast<float>(window_.size()) / static_cast<float>(sampleRate)) {
        const auto length = static_cast<float>(window_.size());
        // A Hann window, scaled so that a bin holds the power in one bin's width.
        for (std::size_t i = 0; i < window_.size(); ++i)
            window_[i] = (1 - std::cos(2 * std::numbers::pi_v<float> * static_cast<float>(i) / length)) /
                         (length * std::sqrt(0.75F));
    }

    [[nodiscard]] std::size_t size() const { return window_.size(); }

    void add(const std::vector<float>& ring, std::size_t oldest) {
        for (std::size_t i = 0; i < size(); ++i)
            windowed_[i] = window_[i] * ring[(oldest + i) & (size() - 1)];
        fft_.forward(windowed_.data(), bins_.data());
        for (std::size_t bin = 0; bin < bins_.size(); ++bin)
            power_[bin] += bins_[bin].real() * bins_[bin].real() + bins_[bin].imag() * bins_[bin].imag();
    }

    void take(std::array<float, Slice::bands>& decibels, float scale) {
        for (std::size_t band = 0; band < decibels.size(); ++band) {
            const float low = hertzAt(static_cast<float>(band)) * binsPerHertz_;
            const float high = hertzAt(static_cast<float>(band + 1)) * binsPerHertz_;
            decibels[band] = 10 * std::log10(meanPower(low, high) * low * scale + silentPower);
        }
        std::fill(power_.begin(), power_.end(), 0.0F);
    }

private:
    [[nodiscard]] float meanPower(float lowBin, float highBin) const {
        if (highBin >= static_cast<float>(power_.size() - 1))
            return 0;
        const auto first = std::lround(lowBin);
        const auto last = std::lround(highBin);
        if (last - first >= 2)
            return std::accumulate(power_.begin() + first, power_.begin() + last, 0.0F) /
                   static_cast<float>(last - first);
        const float middle = (lowBin + highBin) / 2;
        const auto below = static_cast<std::size_t>(middle);
        return std::lerp(power_[below], power_[below + 1], middle - static_cast<float>(below));
    }

    std::vector<float> window_;
    RealFft fft_;
    std::vector<float> windowed_;
    std::vector<std::complex<float>> bins_;
    std::vector<float> power_;
    float binsPerHertz_;
};

Analyser::Analyser(int sampleRate, int channels, int latency)
    : framesPerSlice_(static_cast<std::size_t>(sampleRate / Slice::perSecond)),
      spectrum_(std::make_unique<Spectrum>(sampleRate)) {
    const std::vector<float> history(spectrum_->size());
    channels_.assign(static_cast<std::size_t>(channels),
                     {std::vector<float>(static_cast<std::size_t>(latency) + 1), history, history});
}

Analyser::~Analyser() = default;

std::vector<Slice> Analyser::analyse(std::span<const SignalTap::Frame> frames, bool outputIsNoise) {
    std::vector<Slice> slices;
    for (const auto& frame : frames) {
        add(frame, outputIsNoise);
        if (++position_ % framesPerSlice_ == 0)
            slices.push_back(finishSlice());
    }
    return slices;
}

void Analyser::add(const SignalTap::Frame& frame, bool outputIsNoise) {
    const auto newest = position_ & (spectrum_->size() - 1);
    for (std::size_t index = 0; index < channels_.size(); ++index) {
        auto& channel = channels_[index];
        auto& delay = channel.delayedInput;
        delay[position_ % delay.size()] = tamed(frame.input[index]);
        const float input = delay[(position_ + 1) % delay.size()];
        const float output = tamed(frame.output[index]);
        const float kept = outputIsNoise ? input - output : output;
        channel.kept[newest] = kept;
        channel.removed[newest] = input - kept;
        slice_.inputPeak = std::max(slice_.inputPeak, std::abs(input));
        slice_.outputPeak = std::max(slice_.outputPeak, std::abs(output));
        slice_.inputPower += input * input;
        slice_.keptPower += kept * kept;
    }
}

Slice Analyser::finishSlice() {
    const float perChannel = 1.0F / static_cast<float>(channels_.size());
    for (const auto& channel : channels_)
        spectrum_->add(channel.kept, position_);
    spectrum_->take(slice_.kept, perChannel);
    for (const auto& channel : channels_)
        spectrum_->add(channel.removed, position_);
    spectrum_->take(slice_.removed, perChannel);
    slice_.inputPower *= perChannel / static_cast<float>(framesPerSlice_);
    slice_.keptPower *= perChannel / static_cast<float>(framesPerSlice_);
    return std::exchange(slice_, {});
}

} // namespace lull::plugin
