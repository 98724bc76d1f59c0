#include "Source/AudioFiles/Ffmpeg/Probe.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Ffmpeg/Command.h"

#include <array>
#include <map>

namespace lull {

namespace {

using namespace std::string_view_literals;

constexpr std::array renamedFields{std::pair{"ALBUM_ARTIST"sv, "ALBUMARTIST"sv}, std::pair{"TRACK"sv, "TRACKNUMBER"sv},
                                   std::pair{"DISC"sv, "DISCNUMBER"sv}, std::pair{"ENCODER"sv, "ENCODING"sv}};
/// These describe one encoding, and not the recording.
constexpr std::array technicalFields{"MAJOR_BRAND"sv, "MINOR_VERSION"sv, "COMPATIBLE_BRANDS"sv, "ENCODING"sv,
                                     "ITUNSMPB"sv};
constexpr std::array losslessCodecs{"flac"sv, "alac"sv, "wavpack"sv, "tta"sv, "truehd"sv, "mlp"sv, "shorten"sv};

/// Lines of section.section.key="value".
class Entries {
public:
    explicit Entries(std::string_view text) {
        for (const std::string_view line : split(text, '\n'))
            if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
                values_.emplace(line.substr(0, equals), unquoted(trimmed(line.substr(equals + 1))));
    }

    [[nodiscard]] std::string text(const std::string& key) const {
        const auto found = values_.find(key);
        return found == values_.end() ? "" : found->second;
    }

    [[nodiscard]] double number(const std::string& key) const {
        return std::clamp(parseNumber(text(key)).value_or(0), -1e9, 1e9);
    }

    [[nodiscard]] std::vector<Field> section(const std::string& prefix) const {
        std::vector<Field> fields;
        for (auto next = values_.lower_bound(prefix); next != values_.end() && next->first.starts_with(prefix); ++next)
            fields.push_back({next->first.substr(prefix.size()), next->second});
        return fields;
    }

private:
    static std::string unquoted(std::string_view value) {
        if (value.size() < 2 || !value.starts_with('"'))
            return std::string(value);
        std::string result;
        for (std::size_t i = 1; i + 1 < value.size(); ++i) {
            const bool escaped = value[i] == '\\';
            const char letter = value[escaped ? ++i : i];
            result += escaped && letter == 'n' ? '\n' : escaped && letter == 'r' ? '\r' : letter;
        }
        return result;
    }

    std::map<std::string, std::string> values_;
};

SampleFormat samplesOf(const Track& track, const std::string& decodedAs, double bits) {
    if (track.codec.starts_with("pcm_"))
        if (const auto named = sampleFormatNamed(std::string_view(track.codec).substr(4)))
            return *named;
    if (track.lossy)
        return SampleFormat::integer(24);
    if (decodedAs.starts_with("flt") || decodedAs.starts_with("dbl"))
        return SampleFormat::floating(decodedAs.starts_with("flt") ? 32 : 64);
    return SampleFormat::integer(bits >= 8 && bits <= 32        ? static_cast<int>(bits)
                                 : decodedAs.starts_with("s32") ? 32
                                                                : 16);
}

Track parseTrack(const Entries& entries, const std::string& prefix) {
    Track track;
    track.index = static_cast<int>(entries.number(prefix + "index"));
    track.kind =
        entries.number(prefix + "disposition.attached_pic") != 0 ? "cover" : entries.text(prefix + "codec_type");
    track.codec = entries.text(prefix + "codec_name");
    track.codecTag = entries.text(prefix + "codec_tag_string");
    std::vector<std::string> flags;
    for (const auto& [name, value] : entries.section(prefix + "disposition."))
        if (value == "1")
            flags.push_back(name);
    track.disposition = flags.empty() ? "0" : join(flags, "+");
    track.lossy =
        !track.codec.starts_with("pcm_") && std::ranges::find(losslessCodecs, track.codec) == losslessCodecs.end();
    track.samples =
        samplesOf(track, entries.text(prefix + "sample_fmt"), entries.number(prefix + "bits_per_raw_sample"));
    track.bitRate = static_cast<int>(entries.number(prefix + "bit_rate"));
    track.seconds = entries.number(prefix + "duration");
    if (track.seconds <= 0)
        track.seconds = entries.number("format.duration");
    return track;
}

Command askAbout(const Probe& probe, const Track& track, const char* entries, const char* interval) {
    Command command("ffprobe", probe.file);
    command.add({"-select_streams", std::to_string(track.index), "-show_entries", entries, "-read_intervals", interval,
                 "-of", "csv=print_section=0"});
    command.addRecording(probe.file);
    return command;
}

} // namespace

std::vector<Track> Probe::tracksOf(std::string_view kind) const {
    std::vector<Track> found = tracks;
    std::erase_if(found, [&](const Track& track) { return track.kind != kind; });
    return found;
}

std::string describeLost(const Track& track) {
    const bool holdsChapters = track.kind == "data" && track.codecTag == "text";
    if (track.kind == "audio" || track.kind == "cover" || track.codecTag == "tmcd" || holdsChapters)
        return {};
    return track.kind == "video" ? "the picture" : "the " + track.kind + " track " + std::to_string(track.index + 1);
}

Probe parseProbe(std::string_view text) {
    const Entries entries(text);
    Probe probe;
    const std::string names = entries.text("format.format_name");
    probe.container = split(names, ',').front();
    for (int i = 0;; ++i) {
        const std::string prefix = "streams.stream." + std::to_string(i) + ".";
        if (entries.text(prefix + "index").empty())
            break;
        probe.tracks.push_back(parseTrack(entries, prefix));
        probe.knowsEncoderDelay = probe.knowsEncoderDelay || !entries.text(prefix + "initial_padding").empty();
    }
    for (int i = 0;; ++i) {
        const std::string prefix = "chapters.chapter." + std::to_string(i) + ".";
        if (entries.text(prefix + "start_time").empty())
            break;
        probe.chapters.push_back({entries.number(prefix + "start_time"), entries.text(prefix + "tags.title")});
    }
    for (auto& [name, value] : entries.section(probe.container == "ogg" ? "streams.stream.0.tags." : "format.tags."))
        if (std::ranges::find(technicalFields, fieldName(name)) == technicalFields.end())
            probe.fields.push_back({fieldName(name), std::move(value)});
    return probe;
}

Probe probe(const std::filesystem::path& file, const std::filesystem::path& subject) {
    Command command("ffprobe", subject);
    Probe result = parseProbe(
        command.add({"-show_format", "-show_streams", "-show_chapters", "-of", "flat"}).addRecording(file).read());
    result.file = file;
    return result;
}

double firstSampleTime(const Probe& probe, const Track& track) {
    const std::string frames = askAbout(probe, track, "frame=best_effort_timestamp_time", "%+#64").read();
    return parseNumber(trimmed(frames.substr(0, frames.find_first_of(",\n")))).value_or(0);
}

std::map<int, Extent> measureTracks(const std::filesystem::path& file, const std::filesystem::path& subject,
                                    const char* interval) {
    Command command("ffprobe", subject);
    command.add({"-show_entries", "packet=stream_index,pts_time,size,flags", "-read_intervals", interval, "-of",
                 "csv=print_section=0"});
    const std::string packets = command.addRecording(file).read();
    std::map<int, Extent> extents;
    std::map<int, double> starts;
    for (const std::string_view line : split(packets, '\n')) {
        const auto columns = split(trimmed(line), ',');
        const auto time = columns.size() >= 4 ? parseNumber(columns[1]) : std::nullopt;
        if (!time || columns[3].find('D') != std::string_view::npos)
            continue;
        const int index = parseInteger<int>(columns[0]).value_or(-1);
        Extent& extent = extents[index];
        extent.seconds = std::max(extent.seconds, *time - starts.emplace(index, *time).first->second);
        extent.bytes += parseNumber(columns[2]).value_or(0);
    }
    return extents;
}

int measureBitRate(const Probe& probe, const Track& track) {
    const Extent extent = measureTracks(probe.file, probe.file, "%+300")[track.index];
    return static_cast<int>(std::min(8 * extent.bytes / std::max(extent.seconds, 0.02), 1e7));
}

std::string fieldName(std::string_view ffmpegName) {
    std::string name = upperCase(ffmpegName);
    for (const auto& [theirs, ours] : renamedFields)
        if (name == theirs)
            return std::string(ours);
    return name;
}

std::string ffmpegName(std::string_view fieldName) {
    for (const auto& [theirs, ours] : renamedFields)
        if (fieldName == ours)
            return lowerCase(theirs);
    return lowerCase(fieldName);
}

} // namespace lull
