#include "Source/AudioFiles/Metadata/ChunkTags.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Bytes.h"
#include "Source/AudioFiles/Metadata/TagBlocks.h"

#include <array>
#include <map>

namespace lull {

namespace {

/// What each format calls a field. Empty where it has no such field.
struct Names {
    std::string_view field;
    std::string_view wave;
    std::string_view aiff;
    std::string_view caf;
};

constexpr auto names = std::to_array<Names>({{"TITLE", "INAM", "NAME", "title"},
                                             {"ARTIST", "IART", "AUTH", "artist"},
                                             {"ALBUM", "IPRD", "", "album"},
                                             {"COMMENT", "ICMT", "ANNO", "comments"},
                                             {"COPYRIGHT", "ICOP", "(c) ", "copyright"},
                                             {"DATE", "ICRD", "", "recorded date"},
                                             {"DATE", "", "", "year"},
                                             {"GENRE", "IGNR", "", "genre"},
                                             {"TRACKNUMBER", "ITRK", "", "track number"},
                                             {"TRACKNUMBER", "IPRT", "", ""},
                                             {"ENCODING", "ISFT", "", "encoding application"},
                                             {"ENGINEER", "IENG", "", ""},
                                             {"ENCODEDBY", "ITCH", "", ""},
                                             {"KEYWORDS", "IKEY", "", "keywords"},
                                             {"LANGUAGE", "ILNG", "", ""},
                                             {"SOURCE", "ISRC", "", ""},
                                             {"SUBJECT", "ISBJ", "", ""}});

using Column = std::string_view Names::*;

std::string_view translate(std::string_view name, Column from, Column to) {
    const auto found = std::ranges::find(names, name, from);
    return name.empty() || found == names.end() ? "" : (*found).*to;
}

void addField(Tags& tags, std::string_view name, Column column, std::string_view stored) {
    const std::string_view known = translate(name, column, &Names::field);
    if (const std::string_view value = untilNul(stored); !value.empty())
        tags.fields.push_back({known.empty() ? upperCase(printable(name)) : std::string(known), std::string(value)});
}

template <typename Visit>
void forEachInList(std::string_view list, Visit visit) {
    ByteReader entries(slice(list, 4), Endian::little);
    while (entries.rest().size() >= 8) {
        const std::string_view id = entries.take(4);
        const std::string_view data = entries.take(entries.u32());
        if (!entries.ok())
            return;
        visit(id, data);
        if (data.size() % 2 != 0 && entries.rest().starts_with('\0'))
            entries.take(1);
    }
}

std::string listEntry(std::string_view id, const std::string& text) {
    return std::string(id) + little(text.size() + 1, 4) + text + std::string(2 - text.size() % 2, '\0');
}

void readCues(std::string_view chunk, std::map<std::uint32_t, Marker>& markers) {
    for (ByteReader points(slice(chunk, 4), Endian::little); points.rest().size() >= 24;) {
        const std::uint32_t id = points.u32();
        points.take(16);
        markers[id].frame = points.u32();
    }
}

void readCueLabels(std::string_view list, std::map<std::uint32_t, Marker>& markers, Tags& tags) {
    forEachInList(list, [&](std::string_view id, std::string_view data) {
        ByteReader fields(data, Endian::little);
        const std::uint32_t point = fields.u32();
        if (id == "labl")
            markers[point].label = untilNul(fields.rest());
        else
            tags.others.emplace_back("the lengths and notes of cue points");
    });
}

void readAiffMarkers(std::string_view chunk, Tags& tags) {
    ByteReader fields(chunk, Endian::big);
    for (int count = fields.u16(); count > 0; --count) {
        fields.take(2);
        const std::uint32_t frame = fields.u32();
        const std::string_view label = fields.take(fields.number(1));
        if (!fields.ok())
            return;
        tags.markers.push_back({frame, std::string(label)});
        fields.take(1 - label.size() % 2);
    }
}

void readCafInfo(std::string_view chunk, Tags& tags) {
    const auto strings = split(slice(chunk, 4), '\0');
    for (std::size_t i = 0; i + 1 < strings.size(); i += 2)
        addField(tags, strings[i], &Names::caf, strings[i + 1]);
}

void readId3v1(std::string_view tag, Tags& tags) {
    ByteReader fields(slice(tag, 3), Endian::big);
    for (const std::string_view name : {"TITLE", "ARTIST", "ALBUM", "DATE", "COMMENT"})
        addField(tags, name, &Names::field, trimmed(untilNul(fields.take(name == "DATE" ? 4 : 30))));
    // In version 1.1 the comment's last byte is the track.
    if (const int track = ByteReader(slice(tag, 125), Endian::big).u16(); track > 0 && track < 256)
        addField(tags, "TRACKNUMBER", &Names::field, std::to_string(track));
    addField(tags, "GENRE", &Names::field, id3v1Genre(fields.u8()));
}

void writeWave(Tags& tags, std::vector<Chunk>& chunks) {
    std::string info;
    std::vector<std::string_view> used;
    std::erase_if(tags.fields, [&](const Field& field) {
        const std::string_view id = translate(field.name, &Names::field, &Names::wave);
        if (id.empty() || std::ranges::find(used, id) != used.end())
            return false;
        used.push_back(id);
        info += listEntry(id, field.value);
        return true;
    });
    if (!info.empty())
        chunks.push_back({"LIST", "INFO" + info});

    std::string points;
    std::string labels;
    int count = 0;
    std::erase_if(tags.markers, [&](const Marker& marker) {
        if (marker.frame > 0xFFFFFFFF)
            return false;
        const std::string id = little(++count, 4);
        points += id + little(marker.frame, 4) + "data" + little(0, 8) + little(marker.frame, 4);
        labels += marker.label.empty() ? "" : listEntry("labl", id + marker.label);
        return true;
    });
    if (count > 0)
        chunks.push_back({"cue ", little(count, 4) + points});
    if (!labels.empty())
        chunks.push_back({"LIST", "adtl" + labels});
}

void writeAiff(Tags& tags, std::vector<Chunk>& chunks) {
    // These chunks have no encoding, so only ASCII is safe in them.
    std::erase_if(tags.fields, [&](const Field& field) {
        const std::string_view id = translate(field.name, &Names::field, &Names::aiff);
        if (id.empty() || std::ranges::find(chunks, id, &Chunk::id) != chunks.end() ||
            std::ranges::any_of(field.value, [](char letter) { return (letter & 0x80) != 0; }))
            return false;
        chunks.push_back({std::string(id), field.value});
        return true;
    });

    std::string markers;
    int count = 0;
    std::erase_if(tags.markers, [&](const Marker& marker) {
        if (marker.frame > 0xFFFFFFFF || marker.label.size() > 255 || count == 32767)
            return false;
        markers += big(++count, 2) + big(marker.frame, 4) + big(marker.label.size(), 1) + marker.label;
        markers.append(markers.size() % 2, '\0');
        return true;
    });
    if (count > 0)
        chunks.push_back({"MARK", big(count, 2) + markers});
}

void writeCaf(Tags& tags, std::vector<Chunk>& chunks) {
    if (tags.fields.empty())
        return;
    std::string info = big(tags.fields.size(), 4);
    for (const auto& [name, value] : std::exchange(tags.fields, {})) {
        const std::string_view known = translate(name, &Names::field, &Names::caf);
        info.append(known.empty() ? lowerCase(name) : std::string(known)).append(1, '\0');
        info.append(untilNul(value)).append(1, '\0');
    }
    chunks.push_back({"info", info});
}

} // namespace

std::vector<const Chunk*> readChunkTags(const Metadata& metadata, Tags& tags) {
    const bool isAiff = metadata.type == FileType::aiff;
    const bool isCaf = metadata.type == FileType::caf;
    const bool isWave = !isAiff && !isCaf;
    std::vector<const Chunk*> unknown;
    std::map<std::uint32_t, Marker> cues;
    for (const Chunk& chunk : metadata.chunks) {
        if (isWave && chunk.id == "LIST" && chunk.data.starts_with("INFO"))
            forEachInList(chunk.data, [&](auto id, auto data) { addField(tags, id, &Names::wave, data); });
        else if (isWave && chunk.id == "LIST" && chunk.data.starts_with("adtl"))
            readCueLabels(chunk.data, cues, tags);
        else if (isWave && chunk.id == "cue ")
            readCues(chunk.data, cues);
        else if (isAiff && chunk.id == "MARK")
            readAiffMarkers(chunk.data, tags);
        else if (isAiff && !translate(chunk.id, &Names::aiff, &Names::field).empty())
            addField(tags, chunk.id, &Names::aiff, chunk.data);
        else if (isAiff && chunk.id == "COMT" && ByteReader(chunk.data, Endian::big).u16() == 1)
            addField(tags, "COMMENT", &Names::field, trimmed(slice(chunk.data, 10)));
        else if (isCaf && chunk.id == "info")
            readCafInfo(chunk.data, tags);
        else if (chunk.id == chunkId::id3v1)
            readId3v1(chunk.data, tags);
        else
            unknown.push_back(&chunk);
    }
    for (auto& [id, marker] : cues)
        tags.markers.push_back(std::move(marker));
    return unknown;
}

Tags writeChunkTags(FileType type, Tags tags, std::vector<Chunk>& chunks) {
    if (type == FileType::aiff)
        writeAiff(tags, chunks);
    else if (type == FileType::caf)
        writeCaf(tags, chunks);
    else
        writeWave(tags, chunks);
    return tags;
}

} // namespace lull
