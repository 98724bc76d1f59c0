#include "Source/AudioFiles/Formats.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Bytes.h"
#include "Source/AudioFiles/FileType.h"

#include <array>

namespace lull {

namespace fs = std::filesystem;

namespace {

struct Extension {
    std::string_view text;
    FileType type;
};

// The first of each type names it in messages.
constexpr auto extensions = std::to_array<Extension>(
    {{"wav", FileType::wav},      {"wave", FileType::wav},  {"bwf", FileType::wav},  {"rf64", FileType::rf64},
     {"w64", FileType::wave64},   {"aiff", FileType::aiff}, {"aif", FileType::aiff}, {"aifc", FileType::aiff},
     {"caf", FileType::caf},      {"flac", FileType::flac}, {"ogg", FileType::ogg},  {"oga", FileType::ogg},
     {"opus", FileType::opus},    {"mp3", FileType::mp3},   {"m4a", FileType::m4a},  {"m4b", FileType::m4a},
     {"mp4", FileType::mp4},      {"m4v", FileType::mp4},   {"mov", FileType::mov},  {"mkv", FileType::matroska},
     {"mka", FileType::matroska}, {"webm", FileType::webm}, {"raw", FileType::raw},  {"pcm", FileType::raw}});

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

FileType typeOfMpegFrame(std::string_view start) {
    const std::uint32_t header = ByteReader(start, Endian::big).u32();
    if ((header & 0xFFF60000) == 0xFFF00000)
        return FileType::other; // AAC
    // Layer I is left out: nobody records in it, and UTF-16 text starts the same way.
    const std::uint32_t layer = (header >> 17) & 3;
    const bool valid = header >> 21 == 0x7FF && ((header >> 19) & 3) != 1 && (layer == 1 || layer == 2) &&
                       ((header >> 12) & 15) != 15 && ((header >> 10) & 3) != 3;
    return valid ? FileType::mp3 : FileType::unknown;
}

FileType typeOfSignature(std::string_view start) {
    const std::string_view first = slice(start, 0, 4);
    const std::string_view second = slice(start, 4, 4);
    const std::string_view third = slice(start, 8, 4);
    if (third == "WAVE" && isOneOf(first, {"RIFF", "RIFX"}))
        return FileType::wav;
    if (third == "WAVE" && isOneOf(first, {"RF64", "BW64"}))
        return FileType::rf64;
    if (first == "riff" && second == "\x2E\x91\xCF\x11")
        return FileType::wave64;
    if (first == "FORM" && isOneOf(third, {"AIFF", "AIFC"}))
        return FileType::aiff;
    if (first == "caff" && third == "desc")
        return FileType::caf;
    if (first == "fLaC")
        return FileType::flac;
    if (first == "OggS")
        return FileType::ogg;
    if (first == "\x1A\x45\xDF\xA3")
        return FileType::matroska;
    if (second == "ftyp") {
        if (isOneOf(third, {"heic", "heix", "mif1", "msf1", "avif", "avis", "crx "}))
            return FileType::unknown; // photographs
        return third == "qt  " ? FileType::mov : third.starts_with("M4A") ? FileType::m4a : FileType::mp4;
    }
    if (start.starts_with('\0') && isOneOf(second, {"moov", "mdat", "wide", "free"}))
        return FileType::mov;
    if (first == ".snd" || start.starts_with("NIST_1A") || start.starts_with("#!AMR"))
        return FileType::other;
    return typeOfMpegFrame(start);
}

} // namespace

std::string nameOf(FileType type) {
    const auto found = std::ranges::find(extensions, type, &Extension::type);
    return found == extensions.end() ? "this format" : upperCase(found->text);
}

FileType typeOfExtension(std::string_view extension) {
    const std::string text = lowerCase(extension.substr(extension.starts_with('.') ? 1 : 0));
    const auto found = std::ranges::find(extensions, text, &Extension::text);
    return found == extensions.end() ? FileType::unknown : found->type;
}

FileType typeOfName(const fs::path& file) {
    return typeOfExtension(utf8(file.extension()));
}

std::size_t id3Length(std::string_view bytes) {
    if (bytes.size() < 10 || !bytes.starts_with("ID3") || bytes[3] < 2 || bytes[3] > 4)
        return 0;
    std::size_t length = 0;
    for (const char digit : bytes.substr(6, 4))
        length = length << 7 | static_cast<std::size_t>(digit & 0x7F);
    const bool hasFooter = (bytes[5] & 0x10) != 0;
    return length + (hasFooter ? 20 : 10);
}

FileType recognise(Input& input, std::string* id3) {
    bool tagged = false;
    while (const std::size_t length = id3Length(input.peek(10))) {
        if (id3 != nullptr && !tagged)
            *id3 = input.take(length);
        else
            input.skip(length);
        tagged = true;
    }
    const FileType type = typeOfSignature(input.peek(12));
    // Taggers leave padding before an MP3's first frame, which the decoder passes over.
    return type == FileType::unknown && tagged ? FileType::mp3 : type;
}

std::vector<std::string> knownExtensions() {
    std::vector<std::string> known;
    for (const auto& [text, type] : extensions)
        if (type != FileType::raw)
            known.emplace_back(text);
    return known;
}

} // namespace lull
