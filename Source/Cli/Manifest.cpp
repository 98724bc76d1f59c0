#include "Source/Cli/Manifest.h"

#include "Base/DataError.h"
#include "Base/FileError.h"
#include "Base/Text.h"
#include "Source/AudioFiles/FileType.h"

#include <algorithm>

namespace lull::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t maxManifestBytes = std::size_t{1} << 30;

/// A line may be a comment, or have blanks and quotes around its name.
std::string_view nameIn(std::string_view line) {
    line = trimmed(line);
    if (line.size() > 2 && line.front() == line.back() && (line.front() == '"' || line.front() == '\''))
        return line.substr(1, line.size() - 2);
    return line.starts_with('#') ? "" : line;
}

} // namespace

std::vector<fs::path> readManifest(const fs::path& list) {
    Input input(File::openToRead(list));
    if (const FileType type = recognise(input); type != FileType::unknown)
        throw FileError(input.name(), "is a recording, not a list; give it as an input, without --files-from");
    if (input.seekable() && static_cast<std::uint64_t>(input.size()) > maxManifestBytes)
        throw FileError(input.name(), "is past the 1 GiB that a list may have; split it");
    std::string text = within(utf8(input.name()), [&] { return decodedText(input.take(maxManifestBytes + 1)); });
    if (text.size() > maxManifestBytes)
        throw FileError(input.name(), "is past the 1 GiB that a list may have; split it");

    const bool hasNuls = text.find('\0') != std::string::npos;
    if (!hasNuls)
        std::ranges::replace(text, '\r', '\n');
    std::vector<fs::path> paths;
    for (const std::string_view line : split(text, hasNuls ? '\0' : '\n')) {
        const std::string_view name = hasNuls ? line : nameIn(line);
        if (!hasNuls && !isUtf8(name))
            throw FileError(input.name(), "is not UTF-8 at '" + std::string(name.substr(0, 200)) +
                                              "'; save it as UTF-8, or end each name with a NUL");
        if (!name.empty() && !(hasNuls && name == "\n"))
            paths.push_back(pathFromUtf8(name == "-" ? "./-" : name));
    }
    return paths;
}

} // namespace lull::cli
