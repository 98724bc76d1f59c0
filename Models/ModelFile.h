#pragma once

#include "Base/Utf8Path.h"

#include <cstddef>
#include <filesystem>
#include <string>

namespace lull {

/// Reads a whole regular file, or throws a ModelError that names it. Its size is checked first.
std::string readModelFile(const std::filesystem::path& path, std::size_t maxBytes);

} // namespace lull
