#include "Source/Render/TrackCleaner.h"

#include <numeric>

namespace lull {

namespace {
constexpr std::size_t blockFrames = 8192;
} // namespace

TrackCleaner::TrackCleaner(std::shared_ptr<const Model> model, const RenderOptions& options)
    : model_(std::move(model)), options_(options) {
    auto& channels = options_.onlyChannels;
    std::ranges::sort(channels);
    channels.erase(std::unique(channels.begin(), channels.end()), channels.end());
}

RenderResult TrackCleaner::clean(const std::filesystem::path& name, Source& source, Sink& sink,
                                 const AudioFormat& stored, const RenderJob& job) {
    const AudioFormat& format = source.format;
    prepare(name, format);
    RenderResult result{format.sampleRate, format.channels, 0, {}, {}};
    RenderProgress progress;
    NoiseMeter meter(format.sampleRate * static_cast<int>(chosen_.size()));
    std::int64_t notNumbers = 0;
    std::int64_t clipped = 0;

    for (bool ended = false; !ended;) {
        const std::size_t waited = waiting_.size() / width_;
        waiting_.resize((waited + blockFrames) * width_);
        const std::size_t read = source.read(&waiting_[waited * width_], blockFrames);
        waiting_.resize((waited + read) * width_);
        ended = read == 0;

        gather(waited, read, cleaned_);
        notNumbers += std::ranges::count_if(cleaned_, [](float sample) { return !std::isfinite(sample); });
        if (ended)
            cleaned_.resize(static_cast<std::size_t>(engine_->stream().latency()) * chosen_.size());
        const std::size_t ready =
            ended ? engine_->finish(cleaned_.data()) : engine_->process(cleaned_.data(), cleaned_.data(), read);

        gather(0, ready, original_);
        if (job.observe)
            job.observe(original_, {cleaned_.data(), original_.size()}, format.sampleRate,
                        static_cast<int>(chosen_.size()));
        const std::span<const double> done = merge(ready, meter);
        if (!stored.lossy && !stored.samples.isFloat())
            clipped += std::ranges::count_if(done, [](double sample) { return std::abs(sample) > 1; });
        sink.write(done);
        waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(done));

        result.frames += static_cast<std::int64_t>(ready);
        progress.secondsDone = static_cast<double>(result.frames) / format.sampleRate;
        if (format.frames || ended)
            progress.secondsTotal =
                static_cast<double>(std::max(ended ? 0 : format.frames.value_or(0), result.frames)) / format.sampleRate;
        if (job.progress && !job.progress(progress))
            throw Cancelled(name);
    }
    isAtRest_ = true;
    sink.finish();

    result.noiseReductionDb = meter.reductionDb();
    result.warnings = source.warnings;
    if (notNumbers > 0)
        result.warnings.push_back(std::to_string(notNumbers) + " samples were NaN or infinite, and were replaced");
    if (clipped > 0)
        result.warnings.push_back(std::to_string(clipped) +
                                  " samples passed full scale and were clipped; lower the level, or work in float");
    if (stored.lossy && chosen_.size() < width_)
        result.warnings.emplace_back("the channels that were not cleaned are not exact, because the format is lossy");
    return result;
}

void TrackCleaner::prepare(const std::filesystem::path& name, const AudioFormat& format) {
    width_ = static_cast<std::size_t>(format.channels);
    waiting_.clear();
    chosen_.clear();
    for (const int channel : options_.onlyChannels) {
        if (channel < 0 || channel >= format.channels)
            throw FileError(name, "has no channel " + std::to_string(channel + 1) + "; choose from 1 to " +
                                      std::to_string(format.channels));
        chosen_.push_back(static_cast<std::size_t>(channel));
    }
    if (chosen_.empty()) {
        chosen_.resize(width_);
        std::iota(chosen_.begin(), chosen_.end(), std::size_t{0});
    }

    const StreamFormat wanted{format.sampleRate, static_cast<int>(chosen_.size()), options_.precision};
    if (!std::exchange(isAtRest_, false) || engine_->stream().format().sampleRate != wanted.sampleRate ||
        engine_->stream().format().channels != wanted.channels)
        engine_ = std::make_unique<AlignedStream>(Stream(model_, wanted, options_.settings));
}

void TrackCleaner::gather(std::size_t firstFrame, std::size_t frames, std::vector<float>& chosen) const {
    chosen.resize(frames * chosen_.size());
    float* next = chosen.data();
    for (std::size_t frame = firstFrame; frame < firstFrame + frames; ++frame)
        for (const std::size_t channel : chosen_)
            *next++ = static_cast<float>(waiting_[frame * width_ + channel]);
}

std::span<const double> TrackCleaner::merge(std::size_t frames, NoiseMeter& meter) {
    std::size_t next = 0;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        for (const std::size_t channel : chosen_) {
            const float before = original_[next];
            const float after = cleaned_[next++];
            meter.add(before, options_.settings.noiseOnly ? before - after : after);
            // A sample that the engine left alone keeps the bits that a float has no room for.
            if (after != before)
                waiting_[frame * width_ + channel] = after;
        }
    }
    return {waiting_.data(), frames * width_};
}

} // namespace lull
