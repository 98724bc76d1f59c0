#include "Source/App/Overview.h"

#include "Engine/AlignedStream.h"
#include "Source/AudioFiles/AudioReader.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lull::app {
namespace {

constexpr std::size_t blockFrames = 4096;
constexpr std::size_t maxPeaks = 8192;

/// Collects peaks, and halves their number whenever there are too many: a file need not state its length.
struct Peaks {
    std::size_t channels;
    std::size_t framesPerPeak;
    std::size_t frames = 0;
    std::vector<float> values{};

    void add(const float* interleaved, std::size_t count) {
        for (std::size_t frame = 0; frame < count; ++frame) {
            if (frames == maxPeaks * framesPerPeak)
                halve();
            if (frames++ % framesPerPeak == 0)
                values.push_back(0);
            for (const float sample : std::span(interleaved + frame * channels, channels))
                if (std::isfinite(sample))
                    values.back() = std::max(values.back(), std::abs(sample));
        }
    }

    void halve() {
        for (std::size_t i = 0; i < maxPeaks / 2; ++i)
            values[i] = std::max(values[2 * i], values[2 * i + 1]);
        values.resize(maxPeaks / 2);
        framesPerPeak *= 2;
    }
};

} // namespace

void Overview::forget() {
    worker_.stop();
    file_.clear();
}

bool Overview::show(const std::filesystem::path& file, const Settings& settings) {
    if (file == file_ && settings == settings_)
        return false;
    worker_.stop();
    if (file != file_)
        outline_ = {};
    outline_.cleaned = 0;
    outline_.finished = false;
    outline_.error.clear();
    file_ = file;
    settings_ = settings;
    worker_.start([this] {
        std::string error;
        try {
            if (outline_.before.empty())
                measureBefore();
            measureAfter();
        } catch (const std::exception& failure) {
            error = failure.what();
        }
        const std::scoped_lock lock(mutex_);
        outline_.error = error;
        outline_.finished = !worker_.cancelled();
    });
    return true;
}

Outline Overview::outline() const {
    const std::scoped_lock lock(mutex_);
    return outline_;
}

void Overview::measureBefore() {
    AudioReader reader(file_);
    Peaks peaks{static_cast<std::size_t>(reader.channels()), 1};
    std::vector<float> block(blockFrames * peaks.channels);
    while (const auto count = reader.read(block.data(), blockFrames)) {
        if (worker_.cancelled())
            return;
        peaks.add(block.data(), count);
    }
    framesPerPeak_ = peaks.framesPerPeak;
    const std::scoped_lock lock(mutex_);
    outline_.sampleRate = reader.sampleRate();
    outline_.channels = reader.channels();
    outline_.frames = static_cast<std::int64_t>(peaks.frames);
    outline_.after.assign(peaks.values.size(), 0.0F);
    outline_.before = std::move(peaks.values);
}

void Overview::measureAfter() {
    if (worker_.cancelled())
        return;
    AudioReader reader(file_);
    AlignedStream stream(Stream(model_, {reader.sampleRate(), reader.channels()}, settings_));
    Peaks peaks{static_cast<std::size_t>(reader.channels()), framesPerPeak_};
    std::vector<float> block(std::max(blockFrames, static_cast<std::size_t>(stream.stream().latency())) *
                             peaks.channels);
    for (bool more = true; more && !worker_.cancelled();) {
        const auto count = reader.read(block.data(), blockFrames);
        more = count > 0;
        peaks.add(block.data(), more ? stream.process(block.data(), block.data(), count) : stream.finish(block.data()));
        const std::scoped_lock lock(mutex_);
        // The file may have grown since it was first read.
        outline_.cleaned = std::min(peaks.values.size(), outline_.after.size());
        std::copy_n(peaks.values.begin(), outline_.cleaned, outline_.after.begin());
    }
}

} // namespace lull::app
