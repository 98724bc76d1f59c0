#include "Engine/Stream.h"

#include "Engine/FloatSafety.h"
#include "Engine/Kernels/Dispatch.h"
#include "Engine/Mixer.h"
#include "Engine/Network.h"
#include "Engine/Resampler.h"
#include "Engine/UpperBand.h"

#include <cmath>
#include <stdexcept>
#include <string>

namespace lull {
namespace {

/// What goes back up to the host's rate, for each channel.
enum Returned : std::size_t { cleanedLow, dryLow, upperGain, returnedCount };

void requireRange(const char* what, int value, int lowest, int highest) {
    if (value < lowest || value > highest)
        throw std::invalid_argument(std::string(what) + " must be from " + std::to_string(lowest) + " to " +
                                    std::to_string(highest) + ", not " + std::to_string(value));
}

Settings sanitised(Settings settings) noexcept {
    settings.reductionDb =
        std::isnan(settings.reductionDb) ? defaultReductionDb : std::clamp(settings.reductionDb, 0.0F, maxReductionDb);
    return settings;
}

/// How the latency is made up. Rounding it up to whole host samples lengthens the up-sampler's delay.
struct Delays {
    Delays(const Model& model, int hostRate)
        : filter(hostRate, model.sampleRate()), downSeconds(filter.lengthSeconds / 2) {
        const double networkSeconds = double(model.latency()) / model.sampleRate();
        totalSamples = int(std::ceil((networkSeconds + filter.lengthSeconds) * hostRate - 1e-6));
        upSeconds = double(totalSamples) / hostRate - networkSeconds - downSeconds;
    }

    ResamplingFilter filter;
    double downSeconds;
    double upSeconds;
    int totalSamples;
};

/// Host frames in one pass through the path: enough rows to make the products efficient, and few enough to keep them
/// in the cache.
std::size_t chunkFrames(const Model& model, const StreamFormat& format) {
    const auto hops = std::size_t(std::max(48 / format.channels, 4));
    return std::max<std::size_t>(1, hops * model.weights().hop * format.sampleRate / model.sampleRate());
}

} // namespace

class Stream::SignalPath {
public:
    SignalPath(std::shared_ptr<const Model> model, const StreamFormat& format, const Kernel& kernel)
        : model_(std::move(model)), format_(format), kernel_(kernel), channels_(format.channels),
          delays_(*model_, format.sampleRate), maxFrames_(chunkFrames(*model_, format)),
          maxSamples_(Resampler::maxOutput(maxFrames_, format.sampleRate, model_->sampleRate())),
          dry_(channels_, SampleWindow(delays_.totalSamples, maxFrames_)),
          down_(kernel, format.sampleRate, model_->sampleRate(), delays_.filter, delays_.downSeconds, channels_,
                maxFrames_),
          network_(*model_, kernel, channels_, maxSamples_), upperBand_(model_->sampleRate(), channels_),
          up_(kernel, model_->sampleRate(), format.sampleRate, delays_.filter, delays_.upSeconds,
              channels_ * returnedCount, maxSamples_),
          mixers_(channels_, Mixer(format.sampleRate)), networkChannels_(channels_), upperChannels_(channels_) {}

    void process(const float* const* input, float* const* output, std::size_t frames) noexcept {
        const ScopedFlushDenormals flushing;
        if (!started_ && frames > 0)
            start();
        for (std::size_t offset = 0; offset < frames; offset += maxFrames_) {
            const std::size_t count = std::min(maxFrames_, frames - offset);
            takeInput(input, offset, count);
            cleanLowBand();
            giveOutput(output, offset, count);
        }
    }

    void setSettings(const Settings& settings) noexcept {
        if (settings == settings_)
            return;
        settings_ = sanitised(settings);
        network_.setModes(settings_.link, settings_.economy);
        upperBand_.setLinked(settings_.link);
        for (Mixer& mixer : mixers_)
            mixer.fadeTo(settings_);
    }

    void reset() noexcept {
        if (!started_)
            return;
        started_ = false;
        for (SampleWindow& window : dry_)
            window.reset();
        down_.reset();
        network_.reset();
        up_.reset();
    }

    [[nodiscard]] int latency() const noexcept { return delays_.totalSamples; }
    [[nodiscard]] const StreamFormat& format() const noexcept { return format_; }
    [[nodiscard]] const Settings& settings() const noexcept { return settings_; }
    [[nodiscard]] const Kernel& kernel() const noexcept { return kernel_; }

private:
    void start() noexcept {
        started_ = true;
        upperBand_.reset(settings_.link);
        for (Mixer& mixer : mixers_)
            mixer.jumpTo(settings_);
    }

    /// Guards the input, and sends it to the dry delay and to the down-sampler.
    void takeInput(const float* const* input, std::size_t offset, std::size_t frames) noexcept {
        down_.extend(frames);
        for (std::size_t c = 0; c < channels_; ++c) {
            float* dry = dry_[c].append(frames);
            std::transform(input[c] + offset, input[c] + offset + frames, dry, finiteOrZero);
            std::transform(dry, dry + frames, down_.input(c), withinRange);
        }
    }

    /// At the model's rate: runs the network, and reads the upper band's gain from what it did.
    void cleanLowBand() noexcept {
        const std::size_t samples = down_.available();
        down_.produce(samples);
        up_.extend(samples);
        for (std::size_t c = 0; c < channels_; ++c) {
            float* cleaned = up_.input(c * returnedCount + cleanedLow);
            float* aligned = up_.input(c * returnedCount + dryLow);
            networkChannels_[c] = {down_.output(c), cleaned, aligned};
            upperChannels_[c] = {aligned, cleaned, up_.input(c * returnedCount + upperGain)};
        }
        network_.process(networkChannels_, samples);
        upperBand_.process(upperChannels_, samples);
    }

    /// At the host's rate: adds the upper band, and mixes with the dry signal.
    void giveOutput(float* const* output, std::size_t offset, std::size_t frames) noexcept {
        up_.produce(frames);
        for (std::size_t c = 0; c < channels_; ++c) {
            const float* dry = dry_[c].end() - frames - delays_.totalSamples;
            const float* low = up_.output(c * returnedCount + dryLow);
            const float* gain = up_.output(c * returnedCount + upperGain);
            float* wet = up_.output(c * returnedCount + cleanedLow);
            for (std::size_t i = 0; i < frames; ++i)
                wet[i] += gain[i] * (withinRange(dry[i]) - low[i]);
            mixers_[c].process(dry, wet, output[c] + offset, frames);
        }
    }

    std::shared_ptr<const Model> model_;
    StreamFormat format_;
    const Kernel& kernel_;
    std::size_t channels_;
    Delays delays_;
    std::size_t maxFrames_;
    std::size_t maxSamples_;
    Settings settings_;
    bool started_ = false;

    std::vector<SampleWindow> dry_;
    Resampler down_;
    Network network_;
    UpperBand upperBand_;
    Resampler up_;
    std::vector<Mixer> mixers_;
    std::vector<Network::Channel> networkChannels_;
    std::vector<UpperBand::Channel> upperChannels_;
};

Stream::Stream(std::shared_ptr<const Model> model, const StreamFormat& format, const Settings& settings)
    : Stream(std::move(model), format, settings, bestKernel(format.precision)) {}

Stream::Stream(std::shared_ptr<const Model> model, const StreamFormat& format, const Settings& settings,
               const Kernel& kernel) {
    if (!model)
        throw std::invalid_argument("a stream needs a model");
    requireRange("the sample rate", format.sampleRate, minSampleRate, maxSampleRate);
    requireRange("the number of channels", format.channels, 1, maxChannels);
    path_ = std::make_unique<SignalPath>(std::move(model), format, kernel);
    path_->setSettings(settings);
}

Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

int Stream::latency() const noexcept {
    return path_->latency();
}

const StreamFormat& Stream::format() const noexcept {
    return path_->format();
}

const Settings& Stream::settings() const noexcept {
    return path_->settings();
}

std::string_view Stream::kernelName() const noexcept {
    return path_->kernel().name;
}

void Stream::setSettings(const Settings& settings) noexcept LULL_REALTIME {
    path_->setSettings(settings);
}

void Stream::process(const float* const* input, float* const* output, std::size_t frames) noexcept LULL_REALTIME {
    path_->process(input, output, frames);
}

void Stream::reset() noexcept LULL_REALTIME {
    path_->reset();
}

} // namespace lull
