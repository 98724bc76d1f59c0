#pragma once

#include "Source/AudioFiles/Chunks/ChunkReader.h"

namespace lull {

/// Reads uncompressed audio from a file or a pipe.
class PcmSource : public Source {
public:
    /// A chunked file. If `format.codec` is then set, only its metadata can be had from here.
    PcmSource(Input& input, FileType type);
    PcmSource(Input& input, const RawFormat& raw);

    std::size_t read(double* samples, std::size_t frames) override;
    bool seek(std::int64_t frame) override;
    /// In a file, where the audio really lies, whatever its header states.
    [[nodiscard]] std::pair<std::int64_t, std::int64_t> extent() const noexcept { return {start_, end_}; }

private:
    Input& input_;
    std::optional<ChunkReader> chunks_;
    std::int64_t start_ = 0;
    std::int64_t end_ = INT64_MAX;
    bool finished_ = false;
    /// Between reads, the start of a frame that has not arrived whole.
    std::string bytes_;
};

} // namespace lull
