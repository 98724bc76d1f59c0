#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace lull {

std::string toUtf8(const std::filesystem::path& path);
std::filesystem::path fromUtf8(std::string_view text);

/// Reads a whole regular file, or throws a ModelError that names it. Its size is checked first.
std::string readModelFile(const std::filesystem::path& path, std::size_t maxBytes);

} // namespace lull
