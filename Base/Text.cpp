#include "Base/Text.h"

#include <iomanip>
#include <locale>
#include <sstream>

namespace lull {

namespace {

/// Removes the first character. Absent, with one byte removed, if the text does not start with well-formed UTF-8.
std::optional<char32_t> takeCharacter(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80)
        return lead;
    const std::size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < more)
        return std::nullopt;
    char32_t character = lead & (0x3FU >> more);
    for (const char next : text.substr(0, more)) {
        if ((next & 0xC0) != 0x80)
            return std::nullopt;
        character = character << 6 | static_cast<char32_t>(next & 0x3F);
    }
    const char32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    if (character < least || character > 0x10FFFF || (character >= 0xD800 && character < 0xE000))
        return std::nullopt;
    text.remove_prefix(more);
    return character;
}

std::string shiftLetters(std::string_view text, char from, char to) {
    std::string result(text);
    for (char& letter : result)
        if (letter >= from && letter < from + 26)
            letter = static_cast<char>(letter - from + to);
    return result;
}

} // namespace

void appendUtf8(std::string& text, char32_t character) {
    const int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(more == 0 ? character : (0xFF80U >> more) | (character >> (6 * more)));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6)
        text += static_cast<char>(0x80 | ((character >> shift) & 0x3F));
}

std::string decodedText(std::string_view bytes) {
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

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const std::string_view before = text;
        const char32_t character = takeCharacter(text).value_or(0);
        const bool isControl = character < 0x20 || (character >= 0x7F && character < 0xA0);
        for (const char byte : before.substr(0, before.size() - text.size())) {
            if (isControl)
                result += {'\\', 'x', digits[(byte >> 4) & 15], digits[byte & 15]};
            else
                result += byte;
        }
    }
    return result;
}

std::string asUtf8(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
        if (takeCharacter(rest))
            continue;
        std::string converted;
        for (const char byte : text)
            appendUtf8(converted, static_cast<unsigned char>(byte));
        return converted;
    }
    return std::string(text);
}

std::string lowerCase(std::string_view text) {
    return shiftLetters(text, 'A', 'a');
}

std::string upperCase(std::string_view text) {
    return shiftLetters(text, 'a', 'A');
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (;;) {
        const std::size_t end = text.find(separator);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos)
            return parts;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    std::string result;
    for (const auto& item : items)
        result.append(&item == items.data() ? "" : separator).append(item);
    return result;
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::optional<double> parseNumber(std::string_view text) {
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    double value = 0;
    return stream >> value && stream.eof() ? std::optional(value) : std::nullopt;
}

} // namespace lull
