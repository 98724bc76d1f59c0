#include "Source/AudioFiles/Codecs/Flac.h"

#include <array>

namespace lull {

namespace {

/// By block type. The stream information, padding and the seek table describe one encoding, and are not kept.
constexpr std::array<std::string_view, 7> blockIds{
    "", "", chunkId::flacApplication, "", chunkId::comments, chunkId::flacCueSheet, chunkId::flacPicture};
constexpr int paddingType = 1;
constexpr int lastBlockFlag = 0x80;
/// The signature and the stream information.
constexpr std::int64_t headBytes = 42;

/// Puts our blocks between the encoder's stream information and its comments, which become padding.
class FlacOutput : public EncodedOutput {
public:
    FlacOutput(File& file, const std::vector<Chunk>& blocks) : file_(file) {
        file_.seek(headBytes);
        for (const auto& [id, data, afterAudio] : blocks) {
            file_.write(big(std::ranges::find(blockIds, id) - blockIds.begin(), 1) + big(data.size(), 3));
            file_.write(data);
            inserted_ += 4 + static_cast<std::int64_t>(data.size());
        }
    }

    void write(std::int64_t position, std::string_view bytes) override {
        const auto inHead = static_cast<std::size_t>(std::max<std::int64_t>(headBytes - position, 0));
        if (inHead > 0) {
            file_.seek(position);
            file_.write(slice(bytes, 0, inHead));
        }
        file_.seek(std::max(position, headBytes) + inserted_);
        file_.write(slice(bytes, inHead));
    }

    void finish() override {
        std::string header(4, '\0');
        file_.seek(headBytes + inserted_);
        file_.readSome(header.data(), header.size());
        ByteReader fields(header, Endian::big);
        const int type = (fields.u8() & lastBlockFlag) | paddingType;
        const auto size = static_cast<std::size_t>(fields.number(3));
        write(headBytes, big(type, 1) + big(size, 3) + std::string(size, '\0'));
    }

private:
    File& file_;
    std::int64_t inserted_ = 0;
};

/// Where further streams start, as when files are joined with cat.
std::vector<std::int64_t> laterStarts(Input& input) {
    constexpr std::size_t blockBytes = 65536;
    constexpr std::string_view infoLength("\0\0\x22", 3);
    std::vector<std::int64_t> starts;
    for (; input.remaining() > 0; input.skip(blockBytes)) {
        const std::string_view block = input.peek(blockBytes + 7);
        for (std::size_t at = block.find("fLaC"); at < blockBytes; at = block.find("fLaC", at + 1))
            if (slice(block, at + 5, 3) == infoLength && (block[at + 4] & ~lastBlockFlag & 0xFF) == 0)
                starts.push_back(input.position() + static_cast<std::int64_t>(at));
    }
    return starts;
}

/// Hides the stated length from the decoder, which then reads to the end.
std::unique_ptr<Source> openStream(Input& input, std::int64_t start, std::int64_t end) {
    constexpr std::size_t lengthPlace = 21;
    constexpr std::uint64_t lengthBits = (std::uint64_t{1} << 36) - 1;
    input.seek(start);
    const std::uint64_t field = ByteReader(slice(input.peek(headBytes), lengthPlace), Endian::big).number(5);
    Correction correction{.place = lengthPlace, .bytes = big(field & ~lengthBits, 5), .end = end};
    if ((field & lengthBits) != 0)
        correction.statedFrames = static_cast<std::int64_t>(field & lengthBits);
    return openWithSndfile(input, correction);
}

class JoinedStreams : public Source {
public:
    /// `bounds` holds the start of each stream after the first, and the end.
    JoinedStreams(Input& input, std::unique_ptr<Source> first, std::vector<std::int64_t> bounds)
        : input_(input), stream_(std::move(first)), bounds_(std::move(bounds)) {
        format = stream_->format;
        format.frames.reset();
    }

    std::size_t read(double* samples, std::size_t frames) override {
        while (stream_) {
            if (const std::size_t done = stream_->read(samples, frames); done > 0)
                return done;
            std::ranges::move(stream_->warnings, std::back_inserter(warnings));
            stream_.reset();
            if (++next_ < bounds_.size())
                openNext();
        }
        return 0;
    }

private:
    void openNext() {
        stream_ = openStream(input_, bounds_[next_ - 1], bounds_[next_]);
        if (!stream_ || stream_->format.sampleRate != format.sampleRate ||
            stream_->format.channels != format.channels || stream_->format.samples.bits > format.samples.bits)
            throw FileError(input_.name(), "is joined from FLAC files of different formats; clean them one by one");
        warnings.emplace_back("the file is joined from several; all were cleaned, and the first one's tags kept");
    }

    Input& input_;
    std::unique_ptr<Source> stream_;
    std::vector<std::int64_t> bounds_;
    std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<Source> openFlacStreams(Input& input, std::int64_t start) {
    std::vector<std::int64_t> bounds = laterStarts(input);
    bounds.push_back(input.size());
    auto first = openStream(input, start, bounds.front());
    if (!first || bounds.size() == 1)
        return first;
    return std::make_unique<JoinedStreams>(input, std::move(first), std::move(bounds));
}

std::vector<Chunk> readFlacBlocks(Input& input, Warnings& warnings) {
    std::vector<Chunk> blocks;
    std::size_t keptBytes = 0;
    bool leftOut = false;
    input.skip(4);
    for (bool isLast = false; !isLast;) {
        const std::string header = input.take(4);
        ByteReader fields(header, Endian::big);
        const int flags = fields.u8();
        const auto size = static_cast<std::size_t>(fields.number(3));
        if (!fields.ok() || static_cast<std::int64_t>(size) > input.remaining())
            throwDamaged(input.name(), "it ends before its audio begins");
        isLast = (flags & lastBlockFlag) != 0;
        const auto type = static_cast<std::size_t>(flags & ~lastBlockFlag);
        const bool isWanted = type >= blockIds.size() || !blockIds[type].empty();
        if (isWanted && type < blockIds.size() && size <= maxMetadataBytes - keptBytes &&
            blocks.size() < maxMetadataChunks) {
            blocks.push_back({std::string(blockIds[type]), input.take(size)});
            keptBytes += size;
        } else {
            input.skip(size);
            leftOut = leftOut || isWanted;
        }
    }
    if (leftOut)
        warnings.emplace_back("a metadata block was left out: it is of an unknown kind, or past the limit");
    return blocks;
}

std::unique_ptr<EncodedOutput> flacOutput(File& file, const std::vector<Chunk>& blocks) {
    return std::make_unique<FlacOutput>(file, blocks);
}

} // namespace lull
