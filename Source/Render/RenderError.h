#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace lull {

/// A recording that cannot be read or written. The message is one line of UTF-8: the file, the cause and what to do.
class RenderError : public std::runtime_error {
public:
    RenderError(const std::filesystem::path& file, std::string_view problem);
    /// The system would not let the file be `done`: "read" or "written".
    RenderError(const std::filesystem::path& file, std::string_view done, std::error_code cause);
};

/// An undamaged file that has no audio track, such as a silent film.
class NoAudio : public RenderError {
public:
    explicit NoAudio(const std::filesystem::path& file);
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
