#include "Source/AudioFiles/Ffmpeg/Mp4Tags.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Bytes.h"

#include <mp4file.h>
#include <tfilestream.h>

namespace lull {

namespace {

/// Where the content of a box lies in the file.
struct Box {
    std::int64_t start;
    std::int64_t end;
};

std::vector<Box> boxesIn(Input& input, Box parent, std::string_view type) {
    std::vector<Box> found;
    std::int64_t position = parent.start;
    for (std::size_t count = 0; position + 8 <= parent.end && count < maxMetadataChunks; ++count) {
        input.seek(position);
        ByteReader header(input.peek(16), Endian::big);
        std::uint64_t size = header.u32();
        const bool isWanted = header.take(4) == type;
        const std::uint64_t headerBytes = size == 1 ? 16 : 8;
        size = size == 1 ? header.u64() : size;
        if (size < headerBytes || size > static_cast<std::uint64_t>(parent.end - position))
            break;
        if (isWanted)
            found.push_back(
                {position + static_cast<std::int64_t>(headerBytes), position + static_cast<std::int64_t>(size)});
        position += static_cast<std::int64_t>(size);
    }
    return found;
}

void addTrackNames(Probe& probe) {
    constexpr std::int64_t longestName = 1000;
    Input input(File::openToRead(probe.file));
    std::size_t index = 0;
    for (const Box movie : boxesIn(input, {0, input.size()}, "moov")) {
        for (const Box track : boxesIn(input, movie, "trak")) {
            for (const Box userData : boxesIn(input, track, "udta")) {
                for (const auto [start, end] : boxesIn(input, userData, "name")) {
                    input.seek(start);
                    if (index < probe.tracks.size())
                        probe.tracks[index].name =
                            untilNul(input.take(static_cast<std::size_t>(std::min(end - start, longestName))));
                }
            }
            ++index;
        }
    }
}

void addItems(Probe& probe) {
    TagLib::FileStream stream(probe.file.c_str(), /*openReadOnly=*/true);
    const TagLib::MP4::File file(&stream, /*readProperties=*/false);
    if (!file.isValid() || file.tag() == nullptr)
        return;
    for (const auto& [key, item] : file.tag()->itemMap()) {
        // As in "©nrt", or "----:com.apple.iTunes:MOOD".
        std::string name = upperCase(split(key.to8Bit(true), ':').back());
        // The first stands for the tags that phones number, which ffprobe shows. The others describe one encoding.
        if (name.empty() || name == "©TOO" || name == "ITUNSMPB")
            continue;
        // Of several values, an older ffprobe shows the first, and a newer one shows them all as one.
        const std::string joined = item.toStringList().toString(";").to8Bit(true);
        if (std::ranges::find(probe.fields, joined, &Field::value) != probe.fields.end())
            continue;
        std::vector<std::string> unseen;
        for (const TagLib::String& text : item.toStringList()) {
            const auto seen = std::ranges::find(probe.fields, text.to8Bit(true), &Field::value);
            if (seen != probe.fields.end())
                name = seen->name;
            else if (!text.isEmpty())
                unseen.push_back(text.to8Bit(true));
        }
        for (std::string& value : unseen)
            probe.fields.push_back({name, std::move(value)});
    }
}

} // namespace

void addMp4Tags(Probe& probe) {
    addTrackNames(probe);
    addItems(probe);
}

} // namespace lull
