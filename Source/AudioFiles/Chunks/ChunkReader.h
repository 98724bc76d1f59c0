#pragma once

#include "Source/AudioFiles/Audio.h"
#include "Source/AudioFiles/Chunks/Dialect.h"

namespace lull {

/// Finds the format, the metadata and the audio in a WAV, RF64, Wave64, AIFF or CAF file, including the ones that a
/// recorder or a pipe left unfinished. Throws FileError.
class ChunkReader {
public:
    /// Reads a file to its end and a pipe as far as its audio, and leaves the input at the first sample.
    ChunkReader(Input& input, FileType type, Source& found);

    /// Absent if the audio runs to the end of a pipe.
    [[nodiscard]] std::optional<std::int64_t> audioBytes() const noexcept { return audioBytes_; }

    /// Call when audioBytes() have come from a pipe. Returns true if more audio follows all the same; otherwise it
    /// reads what is left.
    bool pipeGoesOn();

private:
    struct Header {
        std::string id;
        std::uint64_t size = 0;
    };

    void readFileHeader();
    void readChunks();
    void readChunk(const Header& header);
    void enterAudio(std::uint64_t size);
    bool accountsForWholeFile() const;
    void measureAudioInFile();
    void finishFormat();

    [[nodiscard]] std::optional<Header> parseHeader(std::string_view bytes) const;
    std::size_t paddingAfter(std::uint64_t size);
    bool metadataFollows(std::size_t padding);
    bool readAppendedTag();
    std::int64_t startOfFinalChunks();
    bool onlyZerosFollow();

    Input& input_;
    Source& found_;
    FileType type_;
    Dialect dialect_;
    std::uint64_t statedEnd_ = 0;
    std::optional<std::uint64_t> rf64AudioBytes_;
    std::int64_t audioStart_ = -1;
    std::optional<std::int64_t> audioBytes_;
    std::optional<std::int64_t> statedBytes_;
    bool hasFormat_ = false;
    std::size_t keptBytes_ = 0;
    std::vector<Chunk> finalTags_;
};

} // namespace lull
