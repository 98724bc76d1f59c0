#include "Source/App/FileFeed.h"

#include "Source/AudioFiles/AudioReader.h"

#include <juce_audio_basics/juce_audio_basics.h>

namespace lull::app {
namespace {

constexpr int blockFrames = 1024;

/// A recording's odd channels on the left and its even ones on the right, at another rate.
class StereoReader {
public:
    explicit StereoReader(const FileFeed::Cue& cue)
        : reader_(cue.file), channels_(static_cast<std::size_t>(reader_.channels())),
          step_(static_cast<double>(reader_.sampleRate()) / cue.sampleRate),
          sameRate_(reader_.sampleRate() == cue.sampleRate) {
        reader_.seek(std::llround(cue.seconds * reader_.sampleRate()));
    }

    [[nodiscard]] bool mono() const { return channels_ == 1; }

    /// Fills a block, and returns false once the file has nothing more for it.
    bool read(std::array<std::array<float, blockFrames>, 2>& block) {
        const auto wanted = static_cast<std::size_t>(std::ceil(blockFrames * step_)) + 2;
        const bool more = append(wanted - waiting_[0].size());
        for (std::size_t side = 0; side < 2; ++side) {
            auto& input = waiting_[side];
            int used = blockFrames;
            if (sameRate_)
                std::copy_n(input.begin(), blockFrames, block[side].begin());
            else
                used = resamplers_[side].process(step_, input.data(), block[side].data(), blockFrames);
            input.erase(input.begin(), input.begin() + used);
        }
        return more;
    }

private:
    bool append(std::size_t frames) {
        std::vector<float> interleaved(frames * channels_);
        const auto count = reader_.read(interleaved.data(), frames);
        const float share = 1 / std::ceil(static_cast<float>(channels_) / 2);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            for (std::size_t side = 0; side < 2; ++side) {
                float sum = 0;
                for (std::size_t channel = mono() ? 0 : side; channel < channels_; channel += 2)
                    sum += interleaved[frame * channels_ + channel];
                waiting_[side].push_back(sum * share);
            }
        }
        return count > 0;
    }

    AudioReader reader_;
    std::size_t channels_;
    double step_;
    bool sameRate_;
    std::array<std::vector<float>, 2> waiting_;
    std::array<juce::WindowedSincInterpolator, 2> resamplers_;
};

} // namespace

FileFeed::FileFeed() : ring_{std::vector<float>(capacity), std::vector<float>(capacity)} {
    worker_.start([this] {
        while (const auto next = nextCue()) {
            try {
                stream(*next);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the overview reports the same error
            }
            const std::scoped_lock lock(mutex_);
            allRead_ = !cuePending_;
        }
    });
}

FileFeed::~FileFeed() {
    {
        const std::scoped_lock lock(mutex_);
        worker_.cancel();
    }
    wake_.notify_one();
}

void FileFeed::cue(const Cue& cue) {
    {
        const std::scoped_lock lock(mutex_);
        cue_ = cue;
        cuePending_ = true;
        allRead_ = false;
        cueStart_.store(written_.load());
    }
    wake_.notify_one();
}

double FileFeed::seconds() const {
    const std::scoped_lock lock(mutex_);
    const auto played = std::max(read_.load(), cueStart_.load()) - cueStart_.load();
    return cue_.seconds + (played > 0 ? static_cast<double>(played) / cue_.sampleRate : 0);
}

bool FileFeed::ended() const {
    const std::scoped_lock lock(mutex_);
    return allRead_ && available() == 0;
}

std::optional<FileFeed::Cue> FileFeed::nextCue() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return cuePending_ || worker_.cancelled(); });
    cuePending_ = false;
    return worker_.cancelled() ? std::nullopt : std::optional(cue_);
}

void FileFeed::stream(const Cue& cue) {
    if (cue.file.empty() || cue.sampleRate <= 0)
        return;
    StereoReader reader(cue);
    monoFile_.store(reader.mono());
    std::array<std::array<float, blockFrames>, 2> block{};
    for (bool more = true; more;) {
        more = reader.read(block);
        // The audio thread cannot signal without a system call, so room is polled for.
        std::unique_lock lock(mutex_);
        while (!cuePending_ && !worker_.cancelled() && available() + blockFrames > capacity)
            wake_.wait_for(lock, std::chrono::milliseconds(50));
        if (cuePending_ || worker_.cancelled())
            return;
        const auto start = written_.load();
        for (std::size_t side = 0; side < 2; ++side)
            std::copy(block[side].begin(), block[side].end(), &ring_[side][start % capacity]);
        written_.store(start + blockFrames);
    }
}

void FileFeed::dropStale() noexcept LULL_REALTIME {
    read_.store(std::max(read_.load(), cueStart_.load()));
}

void FileFeed::pull(float* left, float* right, std::size_t frames) noexcept LULL_REALTIME {
    const auto start = read_.load();
    const auto end = stale() ? cueStart_.load() : written_.load();
    const auto count = std::min(frames, end - start);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        left[frame] = frame < count ? ring_[0][(start + frame) % capacity] : 0.0F;
        right[frame] = frame < count ? ring_[1][(start + frame) % capacity] : 0.0F;
    }
    read_.store(start + count);
}

} // namespace lull::app
