#pragma once

#include "Base/Platform/Platform.h"

namespace lull {

/// A file or a pipe being read, with a look at what comes next.
class Input {
public:
    explicit Input(File file) : file_(std::move(file)), size_(file_.seekable() ? file_.size() : 0) {}

    [[nodiscard]] const std::filesystem::path& name() const noexcept { return file_.name(); }
    [[nodiscard]] bool seekable() const noexcept { return file_.seekable(); }
    [[nodiscard]] std::int64_t position() const noexcept { return position_; }

    /// These four are only for a seekable input.
    [[nodiscard]] std::int64_t size() const noexcept { return size_; }
    [[nodiscard]] std::int64_t remaining() const noexcept { return position_ < size_ ? size_ - position_ : 0; }
    void seek(std::int64_t position);
    /// Hides the rest of the file from here on.
    void endAt(std::int64_t end);

    /// The next bytes, which stay unread: fewer than `count` only at the end. Valid until the next call.
    std::string_view peek(std::size_t count);
    /// Fewer than `count` only at the end.
    std::string take(std::size_t count);
    std::size_t read(char* bytes, std::size_t count);
    /// Returns as soon as there is something, and 0 at the end.
    std::size_t readSome(char* bytes, std::size_t count);
    /// Stops at the end.
    void skip(std::uint64_t count);

private:
    std::size_t fetch(char* bytes, std::size_t count, std::int64_t position);

    File file_;
    std::int64_t size_;
    std::int64_t end_ = INT64_MAX;
    std::int64_t position_ = 0;
    std::string ahead_;
};

} // namespace lull
