#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lull {

inline void appendUtf8(std::string& text, char32_t character) {
    const int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(more == 0 ? character : (0xFF80U >> more) | (character >> (6 * more)));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6)
        text += static_cast<char>(0x80 | ((character >> shift) & 0x3F));
}

/// A text file without its byte order mark, and in UTF-8 if that marks it as UTF-16, as Windows tools save it.
inline std::string decodedText(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::size_t high = bytes.front() == '\xFF' ? 1 : 0;
    const auto unitAt = [&](std::size_t i) {
        return char32_t(std::uint8_t(bytes[i + high]) << 8U | std::uint8_t(bytes[i + 1 - high]));
    };
    std::string text;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        char32_t character = unitAt(i);
        // Half of a pair is left as it is, which is not valid UTF-8, so that a strict reader refuses it.
        if ((character & 0xFC00) == 0xD800 && i + 3 < bytes.size() && (unitAt(i + 2) & 0xFC00) == 0xDC00)
            character = 0x10000 + ((character & 0x3FF) << 10 | (unitAt(i += 2) & 0x3FF));
        appendUtf8(text, character);
    }
    return text;
}

} // namespace lull
