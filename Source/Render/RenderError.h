#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace lull {

/// A recording that cannot be read or written. The message is one line of UTF-8: the file, the cause and what to do.
class RenderError : public std::runtime_error {
public:
    RenderError(const std::filesystem::path& file, std::string_view problem);
};

/// The output is already there, and RenderOptions::overwrite is off.
class OutputExists : public RenderError {
public:
    explicit OutputExists(const std::filesystem::path& file);
};

/// The progress callback asked to stop. No output was left behind.
class RenderCancelled : public RenderError {
public:
    explicit RenderCancelled(const std::filesystem::path& file);
};

} // namespace lull
