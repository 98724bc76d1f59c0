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

} // namespace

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
