#include "Source/Cli/Manifest.h"

#include "Base/FileError.h"
#include "Base/Text.h"
#include "Source/AudioFiles/FileType.h"

#include <algorithm>

namespace lull::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t maxManifestBytes = std::size_t{1} << 30;

bool namesSomething(std::string_view name) {
    try {
        return fs::exists(pathFromUtf8(name));
    } catch (const std::exception&) {
        return false;
    }
}

/// A line that names a file is taken as it stands. Otherwise it may be a comment, or carry blanks, quotes or Latin-1.
std::optional<std::string> nameIn(std::string_view line) {
    if (namesSomething(line))
        return std::string(line);
    line = trimmed(line);
    if (line.empty() || (line.starts_with('#') && !namesSomething(line)))
        return std::nullopt;
    if (line.size() > 2 && line.front() == line.back() && (line.front() == '"' || line.front() == '\''))
        line = line.substr(1, line.size() - 2);
    return namesSomething(line) ? std::string(line) : asUtf8(line);
}

} // namespace

std::vector<fs::path> readManifest(const fs::path& list) {
    Input input(File::openToRead(list));
    if (const FileType type = recognise(input); type != FileType::unknown)
        throw FileError(input.name(), "is a recording, not a list; give it as an input, without --files-from");
    if (input.seekable() && static_cast<std::uint64_t>(input.size()) > maxManifestBytes)
        throw FileError(input.name(), "is past the 1 GiB that a list may have; split it");
    std::string text = decodedText(input.take(maxManifestBytes + 1));
    if (text.size() > maxManifestBytes)
        throw FileError(input.name(), "is past the 1 GiB that a list may have; split it");

    const bool hasNuls = text.find('\0') != std::string::npos;
    if (!hasNuls)
        std::ranges::replace(text, '\r', '\n');
    std::vector<fs::path> paths;
    for (const std::string_view line : split(text, hasNuls ? '\0' : '\n'))
        if (const auto name = nameIn(line))
            paths.push_back(pathFromUtf8(*name == "-" ? "./-" : *name));
    return paths;
}

} // namespace lull::cli
