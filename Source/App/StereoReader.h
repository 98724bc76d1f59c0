#pragma once

#include "Engine/Dsp/Resampler.h"
#include "Source/App/FileFeed.h"
#include "Source/AudioFiles/AudioReader.h"

namespace lull::app {

/// What a cue asks for: odd channels on the left and even ones on the right, at the device's rate.
class StereoReader {
public:
    static constexpr std::size_t blockFrames = 1024;
    using Block = std::array<std::array<float, blockFrames>, 2>;

    explicit StereoReader(const FileFeed::Cue& cue);

    [[nodiscard]] bool mono() const noexcept { return channels_ == 1; }
    /// Fills a block, and returns false once there is nothing more for it.
    bool read(Block& block);

private:
    void seek(double seconds);
    /// Into `interleaved_`. Returns how many frames there were.
    std::size_t fetch();
    bool append();

    Clip clip_;
    Stretch loop_;
    std::optional<AudioReader> file_;
    int rate_;
    std::size_t channels_;
    std::int64_t position_ = 0;
    std::vector<float> interleaved_;
    Resampler resampler_;
    std::array<std::vector<float>, 2> waiting_;
};

} // namespace lull::app
