#include "Source/AudioFiles/Input.h"

#include <algorithm>

namespace lull {

namespace {
// Memory grows in steps of this size, so a length that a file only claims costs nothing.
constexpr std::size_t stepBytes = 65536;
} // namespace

void Input::seek(std::int64_t position) {
    position_ = std::clamp<std::int64_t>(position, 0, size_);
    file_.seek(position_);
    ahead_.clear();
}

void Input::endAt(std::int64_t end) {
    size_ = end_ = end;
    seek(position_);
}

std::size_t Input::fetch(char* bytes, std::size_t count, std::int64_t position) {
    const auto left = static_cast<std::uint64_t>(std::max<std::int64_t>(end_ - position, 0));
    return file_.readSome(bytes, static_cast<std::size_t>(std::min<std::uint64_t>(count, left)));
}

std::string_view Input::peek(std::size_t count) {
    while (ahead_.size() < count) {
        const std::size_t had = ahead_.size();
        ahead_.resize(std::min(count, had + stepBytes));
        ahead_.resize(had +
                      fetch(ahead_.data() + had, ahead_.size() - had, position_ + static_cast<std::int64_t>(had)));
        if (ahead_.size() == had)
            break;
    }
    return std::string_view(ahead_).substr(0, count);
}

std::string Input::take(std::size_t count) {
    std::string bytes;
    if (seekable())
        bytes.reserve(
            static_cast<std::size_t>(std::min<std::uint64_t>(count, static_cast<std::uint64_t>(remaining()))));
    while (bytes.size() < count) {
        const std::string_view next = peek(std::min(count - bytes.size(), stepBytes));
        if (next.empty())
            break;
        bytes += next;
        position_ += static_cast<std::int64_t>(next.size());
        ahead_.erase(0, next.size());
    }
    return bytes;
}

std::size_t Input::read(char* bytes, std::size_t count) {
    std::size_t done = 0;
    while (done < count) {
        const std::size_t more = readSome(bytes + done, count - done);
        if (more == 0)
            break;
        done += more;
    }
    return done;
}

std::size_t Input::readSome(char* bytes, std::size_t count) {
    const std::size_t done = ahead_.empty() ? fetch(bytes, count, position_) : ahead_.copy(bytes, count);
    ahead_.erase(0, done);
    position_ += static_cast<std::int64_t>(done);
    return done;
}

void Input::skip(std::uint64_t count) {
    if (seekable()) {
        seek(position_ + static_cast<std::int64_t>(std::min(count, static_cast<std::uint64_t>(remaining()))));
        return;
    }
    while (count > 0) {
        const std::size_t done = take(static_cast<std::size_t>(std::min<std::uint64_t>(count, stepBytes))).size();
        if (done == 0)
            break;
        count -= done;
    }
}

} // namespace lull
