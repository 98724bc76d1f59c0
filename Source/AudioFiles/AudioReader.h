#pragma once

#include "Base/FileError.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace lull {

class Recording;

/// Reads any supported recording as interleaved floats, for waveforms and playback. Of a video it reads the first audio
/// track. Every member may block and may throw FileError, so keep it off the audio thread.
class AudioReader {
public:
    explicit AudioReader(const std::filesystem::path& file);
    AudioReader(AudioReader&&) noexcept;
    AudioReader& operator=(AudioReader&&) noexcept;
    ~AudioReader();

    [[nodiscard]] int sampleRate() const;
    [[nodiscard]] int channels() const;
    /// The length that the file states. Compressed files may state none, or only an estimate.
    [[nodiscard]] std::optional<std::int64_t> frames() const;

    /// Returns how many frames were read: fewer than `frames` only at the end.
    std::size_t read(float* interleaved, std::size_t frames);

    /// Moves to a frame, or to the end if there are not so many. What goes through ffmpeg is decoded up to that point.
    void seek(std::int64_t frame);

private:
    std::size_t readBlock(std::size_t mostFrames);

    std::filesystem::path file_;
    std::unique_ptr<Recording> recording_;
    std::vector<double> block_;
    std::int64_t position_ = 0;
};

} // namespace lull
