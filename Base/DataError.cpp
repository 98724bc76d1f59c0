#include "Base/DataError.h"

#include <algorithm>

namespace lull {
namespace {

std::string oneLine(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, '?');
    return text;
}

} // namespace

DataError::DataError(const std::string& message) : std::runtime_error(oneLine(message)) {}

std::string inQuotes(std::string_view name) {
    constexpr std::size_t longest = 80;
    std::size_t length = std::min(name.size(), longest);
    while (length > 0 && length < name.size() && (name[length] & 0xC0) == 0x80) // inside a UTF-8 sequence
        --length;
    return std::string("'").append(name.substr(0, length)).append(length < name.size() ? "...'" : "'");
}

} // namespace lull
