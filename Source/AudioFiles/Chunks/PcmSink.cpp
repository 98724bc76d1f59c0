#include "Source/AudioFiles/Chunks/PcmSink.h"

#include "Base/FileError.h"
#include "Source/AudioFiles/Chunks/Dialect.h"
#include "Source/AudioFiles/Chunks/FormatChunks.h"

namespace lull {

namespace {

constexpr std::uint64_t max32 = 0xFFFFFFFF;
/// More than the parts of a header that are not metadata.
constexpr std::uint64_t headerAllowance = 1024;
constexpr std::size_t ds64Bytes = 28;
constexpr std::uint32_t aifcVersion = 0xA2805140;

} // namespace

PcmSink::PcmSink(File& file, FileType type, AudioFormat format, const std::vector<Chunk>& chunks)
    : file_(file), type_(type), format_(std::move(format)) {
    // Whoever reads a stream takes all that follows the header for audio.
    for (const Chunk& chunk : chunks) {
        const bool isAiffTag = type_ == FileType::aiff && chunk.id == chunkId::id3;
        const bool after = chunk.afterAudio && file_.seekable();
        (after ? chunksAfter_ : chunksBefore_) += framed(isAiffTag ? "ID3 " : chunk.id, chunk.data);
        if (!after && (type_ == FileType::wav || type_ == FileType::rf64))
            evenChunksBefore_ += framed(chunk.id, chunk.data + std::string(chunk.data.size() % 2, '\0'));
    }
    const auto frames = format_.exactLength ? format_.frames : std::nullopt;
    const auto bytes = static_cast<std::uint64_t>(frames.value_or(0) * format_.frameBytes()) + chunksBefore_.size() +
                       chunksAfter_.size() + format_.waveFormat.size() + headerAllowance;
    leavesRoomForRf64_ = type_ == FileType::rf64 || (frames ? bytes > max32 : file_.seekable());
    requireRoomFor(frames.value_or(0));
    file_.write(header(frames));
}

void PcmSink::write(std::span<const double> samples) {
    frames_ += static_cast<std::int64_t>(samples.size()) / format_.channels;
    requireRoomFor(frames_);
    encodePcm(format_.samples, samples, bytes_);
    file_.write(bytes_);
}

void PcmSink::finish() {
    if (type_ == FileType::raw || !(file_.seekable() || format_.exactLength))
        return;
    const auto audioBytes = static_cast<std::uint64_t>(frames_ * format_.frameBytes());
    file_.write(std::string(dialectOf(type_).padding(audioBytes), '\0') + chunksAfter_);
    if (file_.seekable()) {
        file_.seek(0);
        file_.write(header(frames_));
        file_.seek(file_.size());
    }
}

std::string PcmSink::header(std::optional<std::int64_t> frames) const {
    if (type_ == FileType::raw)
        return {};
    const Dialect dialect = dialectOf(type_);
    const auto count = static_cast<std::uint64_t>(frames.value_or(0));
    const std::uint64_t audioBytes = count * static_cast<std::uint64_t>(format_.frameBytes());
    const std::uint64_t rest = audioBytes + dialect.padding(audioBytes) + chunksAfter_.size();
    std::string chunks = framed(dialect.formatId, formatChunk(type_, format_, frames.value_or(0)));

    if (type_ == FileType::caf)
        return "caff" + big(1, 2) + big(0, 2) + chunks + chunksBefore_ +
               chunkHeader("data", frames ? audioBytes + 4 : UINT64_MAX) + big(0, 4);
    if (type_ == FileType::aiff) {
        chunks.insert(0, needsAifc(format_.samples) ? "AIFC" + framed("FVER", big(aifcVersion, 4)) : "AIFF");
        chunks += chunksBefore_ + chunkHeader("SSND", audioBytes + 8) + big(0, 8);
        return chunkHeader("FORM", chunks.size() + rest) + chunks;
    }

    if (format_.samples.isFloat() || format_.samples.isCompanded())
        chunks += framed("fact", little(type_ == FileType::wave64 ? count : std::min(frames ? count : max32, max32),
                                        dialect.sizeBytes));
    chunks += chunksBefore_;
    if (type_ == FileType::wave64) {
        chunks = wave64::guidOf("wave") + chunks + chunkHeader("data", audioBytes);
        return chunkHeader(wave64::riff, chunks.size() + rest) + chunks;
    }

    const std::uint64_t total = 4 + (leavesRoomForRf64_ ? 8 + ds64Bytes : 0) + chunks.size() + 8 + rest;
    if (type_ == FileType::rf64 || total > max32) {
        chunks.replace(chunks.size() - chunksBefore_.size(), chunksBefore_.size(), evenChunksBefore_);
        const std::string sizes = little(total, 8) + little(audioBytes, 8) + little(count, 8) + little(0, 4);
        return chunkHeader("RF64", max32) + "WAVE" + framed("ds64", sizes) + chunks + chunkHeader("data", max32);
    }
    if (leavesRoomForRf64_)
        chunks.insert(0, framed("JUNK", std::string(ds64Bytes, '\0')));
    return chunkHeader("RIFF", frames ? total : max32) + "WAVE" + chunks +
           chunkHeader("data", frames ? audioBytes : max32);
}

std::string PcmSink::framed(std::string_view id, std::string_view data) const {
    return chunkHeader(id, data.size()).append(data).append(dialectOf(type_).padding(data.size()), '\0');
}

std::string PcmSink::chunkHeader(std::string_view id, std::uint64_t size) const {
    const Dialect dialect = dialectOf(type_);
    return (type_ == FileType::wave64 ? wave64::guidOf(id) : std::string(id)) +
           packed(size + (dialect.sizeCountsHeader ? dialect.headerBytes() : 0), dialect.sizeBytes, dialect.endian);
}

void PcmSink::requireRoomFor(std::int64_t frames) const {
    const auto audioBytes = static_cast<std::uint64_t>(frames * format_.frameBytes());
    if (type_ == FileType::aiff && audioBytes + chunksBefore_.size() + chunksAfter_.size() + headerAllowance > max32)
        throw FileError(file_.name(), "would pass the 4 GiB that AIFF can hold; write WAV, W64 or CAF instead");
}

} // namespace lull
