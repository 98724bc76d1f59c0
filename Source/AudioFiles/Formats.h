#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lull {

/// The extensions that an output may have, in lower case and without the dot. They also suit a file dialog's filter,
/// though inputs are recognised by their content.
std::vector<std::string> knownExtensions();

/// Whether a file starts as a recording does, or is named as one, in which case rendering it will say what is wrong.
/// False for the `._*` files that macOS leaves on memory cards. Reads a few bytes, and never throws.
bool looksLikeRecording(const std::filesystem::path& file) noexcept;

/// The input's own extension, or .wav if it is in a format that can be read but not written.
std::filesystem::path writableExtension(const std::filesystem::path& input);

/// NAME-clean.EXT beside the input.
std::filesystem::path cleanedName(const std::filesystem::path& input);

} // namespace lull
