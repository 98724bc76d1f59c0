#include "Base/Text.h"

#include "Base/DataError.h"

#include <utf8.h>

#include <iomanip>
#include <locale>
#include <sstream>

namespace lull {

namespace {

std::string shiftLetters(std::string_view text, char from, char to) {
    std::string result(text);
    for (char& letter : result)
        if (letter >= from && letter < from + 26)
            letter = static_cast<char>(letter - from + to);
    return result;
}

} // namespace

bool isUtf8(std::string_view text) {
    return ::utf8::is_valid(text.begin(), text.end());
}

std::string decodedText(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::size_t high = bytes.front() == '\xFF' ? 1 : 0;
    std::u16string units;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2)
        units += char16_t(std::uint8_t(bytes[i + high]) << 8U | std::uint8_t(bytes[i + 1 - high]));
    try {
        std::string text;
        ::utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
        return text;
    } catch (const ::utf8::exception&) {
        throw DataError("is not valid UTF-16; save it as UTF-8");
    }
}

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const std::string_view longest = text.substr(0, 4);
        auto after = longest.begin();
        const bool isValid = ::utf8::find_invalid(after, longest.end()) != after;
        const std::uint32_t character = isValid ? ::utf8::unchecked::next(after) : 0;
        const bool isControl = character < 0x20 || (character >= 0x7F && character < 0xA0);
        if (isControl)
            result += {'\\', 'x', digits[(text.front() >> 4) & 15], digits[text.front() & 15]};
        else
            result.append(longest.begin(), after);
        text.remove_prefix(isControl ? 1 : static_cast<std::size_t>(after - longest.begin()));
    }
    return result;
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
