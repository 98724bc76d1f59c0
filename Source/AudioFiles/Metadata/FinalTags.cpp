#include "Source/AudioFiles/Metadata/FinalTags.h"

#include "Source/AudioFiles/Bytes.h"

namespace lull {

namespace {

constexpr std::size_t apeFooterBytes = 32;
/// An ID3v2 tag need not have a footer, so its start is sought this far back.
constexpr std::size_t searchedBytes = std::size_t{1} << 20;

/// The id and the length of the tag that the bytes end with, or a length of 0.
std::pair<const char*, std::size_t> lastTag(std::string_view tail) {
    const auto last = [&](std::size_t count) { return count <= tail.size() ? tail.substr(tail.size() - count) : ""; };
    if (last(apeFooterBytes).starts_with("APETAGEX")) {
        ByteReader fields(last(apeFooterBytes).substr(12), Endian::little);
        const std::size_t size = fields.u32();
        fields.take(4);
        const bool hasHeader = fields.u32() >> 31 != 0;
        return {chunkId::ape, size + (hasHeader ? apeFooterBytes : 0)};
    }
    if (last(id3v1Bytes).starts_with("TAG"))
        return {chunkId::id3v1, id3v1Bytes};
    for (std::size_t at = tail.find("ID3"); at != std::string_view::npos; at = tail.find("ID3", at + 1)) {
        const bool isInChunk = at >= 8 && (tail.substr(at - 8, 4) == "id3 " || tail.substr(at - 8, 4) == "ID3 ");
        if (id3Length(tail.substr(at)) == tail.size() - at && !isInChunk)
            return {chunkId::id3, tail.size() - at};
    }
    return {"", 0};
}

} // namespace

std::vector<Chunk> takeFinalTags(Input& input) {
    const std::int64_t start = input.position();
    const auto last = [&](std::size_t count) {
        input.seek(std::max(input.size() - static_cast<std::int64_t>(count), start));
        return input.take(count);
    };
    std::vector<Chunk> tags;
    constexpr std::size_t kinds = 3;
    while (tags.size() < kinds) {
        const auto [id, length] = lastTag(last(searchedBytes));
        if (length == 0 || length > maxMetadataBytes || static_cast<std::int64_t>(length) > input.size() - start)
            break;
        tags.insert(tags.begin(), {id, last(length), true});
        input.endAt(input.size() - static_cast<std::int64_t>(length));
    }
    input.seek(start);
    return tags;
}

} // namespace lull
