#pragma once

#include "Source/AudioFiles/Audio.h"

namespace lull {

/// Writes WAV, RF64, Wave64, AIFF, CAF or raw audio, each block as it comes. A WAV that outgrows 4 GiB becomes RF64.
class PcmSink : public Sink {
public:
    /// The sample format must be one that the type stores: see storedAs().
    PcmSink(File& file, FileType type, AudioFormat format, const std::vector<Chunk>& chunks);

    void write(std::span<const double> samples) override;
    void finish() override;

private:
    /// Everything before the first sample. Its size does not depend on the length.
    [[nodiscard]] std::string header(std::optional<std::int64_t> frames) const;
    [[nodiscard]] std::string framed(std::string_view id, std::string_view data) const;
    [[nodiscard]] std::string chunkHeader(std::string_view id, std::uint64_t size) const;
    void requireRoomFor(std::int64_t frames) const;

    File& file_;
    FileType type_;
    AudioFormat format_;
    std::string chunksBefore_;
    /// The same with each pad byte counted as content, since libsndfile cannot open an RF64 file past one.
    std::string evenChunksBefore_;
    std::string chunksAfter_;
    bool leavesRoomForRf64_ = false;
    std::int64_t frames_ = 0;
    std::string bytes_;
};

} // namespace lull
