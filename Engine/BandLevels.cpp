#include "Engine/BandLevels.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lull {
namespace {

constexpr double quietestLevel = 1e-5;
/// Bands are told apart down to 60 dB below the running level.
constexpr double bandRange = 1e6;

} // namespace

/// Hann-windowed, and scaled so that white noise has its own power in every bin.
class BandLevels::PowerSpectrum {
public:
    explicit PowerSpectrum(std::size_t size) : window_(size), frame_(size), bins_(size / 2 + 1), power_(bins_.size()) {
        for (std::size_t i = 0; i < size; ++i)
            window_[i] = float((0.5 - 0.5 * std::cos(2 * std::numbers::pi * double(i) / double(size))) /
                               std::sqrt(0.375 * double(size)));
        fft_.SetFlag(Eigen::FFT<float>::HalfSpectrum);
        measure(window_.data() + size); // the first transform allocates its tables
    }

    const float* measure(const float* end) noexcept {
        std::transform(window_.begin(), window_.end(), end - window_.size(), frame_.begin(), std::multiplies());
        fft_.fwd(bins_.data(), frame_.data(), Eigen::Index(frame_.size()));
        std::ranges::transform(bins_, power_.begin(), [](std::complex<float> bin) {
            return bin.real() * bin.real() + bin.imag() * bin.imag();
        });
        return power_.data();
    }

private:
    Eigen::FFT<float> fft_;
    std::vector<float> window_;
    std::vector<float> frame_;
    std::vector<std::complex<float>> bins_;
    std::vector<float> power_;
};

BandLevels::BandLevels(const BandLevelsSpec& spec, int sampleRate, std::size_t channels)
    : spectrum_(std::make_unique<PowerSpectrum>(spec.window)),
      decay_(1 - double(spec.centres.size()) / (double(spec.averageSeconds) * sampleRate)), running_(channels) {
    for (std::size_t band = 0; band < spec.centres.size(); ++band)
        bands_.push_back(triangle(spec.centres, band, spec.window / 2 + 1, double(sampleRate) / spec.window));
}

BandLevels::~BandLevels() = default;

BandLevels::Band BandLevels::triangle(const std::vector<float>& centres, std::size_t band, std::size_t bins,
                                      double binHertz) {
    Band result;
    for (std::size_t bin = 0; bin < bins; ++bin) {
        const double offset = double(bin) * binHertz - centres[band];
        const bool outermost = offset < 0 ? band == 0 : band + 1 == centres.size();
        const double weight = outermost ? 1 : 1 - offset / (centres[offset < 0 ? band - 1 : band + 1] - centres[band]);
        if (weight > 0)
            result.weights.push_back(float(weight));
        else if (result.weights.empty())
            ++result.firstBin;
    }
    const float total = std::accumulate(result.weights.begin(), result.weights.end(), 0.0F);
    for (float& weight : result.weights)
        weight /= total;
    return result;
}

void BandLevels::measure(std::size_t channel, const float* end, float* levels) noexcept {
    const float* hop = end - bands_.size();
    const float rms = std::sqrt(std::inner_product(hop, end, hop, 0.0F) / float(bands_.size()));
    RunningLevel& running = running_[channel];
    running = {decay_ * running.total + rms, decay_ * running.weight + 1};
    const double level = running.total / running.weight + quietestLevel;

    // Multiplying by the level makes the bands grow with the audio inputs, so that the norm removes both alike.
    const auto outputScale = float(level / std::numbers::ln10);
    const auto powerScale = float(bandRange / (level * level));
    const float* power = spectrum_->measure(end);
    for (const Band& band : bands_) {
        const float mean = std::inner_product(band.weights.begin(), band.weights.end(), power + band.firstBin, 0.0F);
        *levels++ = outputScale * std::log(1 + mean * powerScale);
    }
}

void BandLevels::reset() noexcept {
    std::ranges::fill(running_, RunningLevel{});
}

} // namespace lull
