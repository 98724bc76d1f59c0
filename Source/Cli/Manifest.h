#pragma once

#include <filesystem>
#include <vector>

namespace lull::cli {

/// The paths in a list: one a line, as any editor or shell saves it, or separated by NULs. "-" is standard input.
/// Throws FileError or DataError.
std::vector<std::filesystem::path> readManifest(const std::filesystem::path& list);

} // namespace lull::cli
