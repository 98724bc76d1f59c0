#include "Source/App/FileFeed.h"

#include "Source/App/StereoReader.h"

#include <cmath>

namespace lull::app {

FileFeed::FileFeed() : ring_{std::vector<float>(capacity), std::vector<float>(capacity)} {
    worker_.start([this] {
        while (const auto next = nextCue()) {
            try {
                stream(*next);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the preview reports the same error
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
    const double seconds = cue_.seconds + (played > 0 ? static_cast<double>(played) / cue_.sampleRate : 0);
    const Stretch loop = cue_.loop;
    return loop.length() > 0 && seconds > loop.end ? loop.start + std::fmod(seconds - loop.end, loop.length())
                                                   : seconds;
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
    constexpr std::size_t blockFrames = StereoReader::blockFrames;
    StereoReader::Block block{};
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
