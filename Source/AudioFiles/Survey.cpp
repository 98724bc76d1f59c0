#include "Source/AudioFiles/Survey.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Ffmpeg/Command.h"

#include <algorithm>
#include <array>

namespace lull {

namespace fs = std::filesystem;

namespace {

using namespace std::string_view_literals;

/// Asking ffmpeg takes a tenth of a second, and folders hold thousands of transcripts, pictures and arrays.
bool isPlainlyNoRecording(const fs::path& file) {
    constexpr std::array signatures{"\x89PNG"sv, "\xFF\xD8\xFF"sv, "GIF8"sv,      "II*"sv,      "MM\0*"sv,
                                    "%PDF"sv,    "PK\3\4"sv,       "\x93NUMPY"sv, "\xFF\xFE"sv, "\0\0\0\1Bud1"sv};
    Input input(File::openToRead(file));
    const std::string_view start = input.peek(4096);
    const auto isText = [](unsigned char byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); };
    return std::ranges::all_of(start, isText) ||
           std::ranges::any_of(signatures, [&](std::string_view signature) { return start.starts_with(signature); });
}

} // namespace

std::optional<Probe> probeIfRecording(const fs::path& file) {
    if (isPlainlyNoRecording(file))
        return std::nullopt;
    try {
        Probe found = probe(file, file);
        // Any bytes at all may pass for some format, at ffmpeg's lowest scores.
        constexpr int leastCertainty = 12;
        const auto isAudio = [](const Track& track) { return track.kind == "audio" && track.sampleRate > 0; };
        if (found.certainty >= leastCertainty && std::ranges::any_of(found.tracks, isAudio))
            return found;
        return std::nullopt;
    } catch (const FfmpegRefusal&) {
        return std::nullopt;
    }
}

Survey survey(const fs::path& file) {
    Survey result{false, file.extension(), {}};
    const std::string name = utf8(file.filename());
    const FileType named = typeOfName(file);
    std::error_code ignored;
    if (name.starts_with("._") || name.ends_with(temporarySuffix) || !fs::is_regular_file(file, ignored))
        return result;
    if (named != FileType::unknown && named != FileType::raw)
        return {true, file.extension(), {}};
    try {
        Input input(File::openToRead(file));
        const FileType type = recognise(input);
        // An MP3's signature is so short that headerless audio often starts with it.
        if (named == FileType::raw) {
            result.isRecording = type != FileType::unknown && type != FileType::mp3;
        } else if (type != FileType::unknown) {
            result.isRecording = true;
            if (type == FileType::other || lowerCase(utf8(file.extension())) == ".mp2")
                result.outputExtension = ".wav";
        } else if (const std::optional<Probe> found = probeIfRecording(file)) {
            result = {true, found->hasTimeline() ? ".mkv" : ".wav", {}};
        }
    } catch (const FileError& error) {
        result.doubt = error.what();
    }
    return result;
}

fs::path cleanedName(const fs::path& input, const fs::path& extension, std::string_view suffix) {
    fs::path name = input.stem();
    name += suffix;
    name += extension;
    return input.parent_path() / name;
}

} // namespace lull
