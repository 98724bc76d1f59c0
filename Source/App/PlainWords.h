#pragma once

#include <filesystem>
#include <string>

namespace lull::app {

/// A renderer's error or warning about a file as a sentence for a window: without that file's path, and without advice
/// that is for the command line.
std::string inPlainWords(std::string_view message, const std::filesystem::path& file);

} // namespace lull::app
