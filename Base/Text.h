#pragma once

#include "Base/Utf8Path.h"

#include <charconv>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lull {

bool isUtf8(std::string_view text);

/// A text file without its byte order mark, and in UTF-8 if that marks it as UTF-16, as Windows tools save it.
/// Throws DataError.
std::string decodedText(std::string_view bytes);

/// Makes text safe for one line of a terminal: control characters and bytes that are not UTF-8 become \xNN.
std::string printable(std::string_view text);

/// These change ASCII letters only.
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// With a decimal point in every locale.
std::string fixed(double value, int decimals);

/// Absent unless the whole text is an integer.
template <typename Integer>
std::optional<Integer> parseInteger(std::string_view text, int base = 10) {
    Integer value{};
    const char* const first = text.data();
    const auto [end, error] = std::from_chars(first, first + text.size(), value, base);
    return error == std::errc() && end == first + text.size() ? std::optional(value) : std::nullopt;
}

/// Absent unless the whole text is a finite number.
std::optional<double> parseNumber(std::string_view text);

} // namespace lull
