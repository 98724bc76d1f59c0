#pragma once

#include "Base/Text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

/// Lenient reading of stored settings and of what other programs print: a field that is missing or of the wrong type
/// takes its default. ffprobe and pw-dump write numbers as text and text as numbers, so each passes for the other.
namespace lull::stored {

using Json = nlohmann::json;

/// Null unless the text is a JSON object of that format, of any version.
inline Json parse(std::string_view text, std::string_view format) {
    constexpr std::size_t maxBytes = 1 << 20;
    if (text.empty() || text.size() > maxBytes)
        return {};
    auto document = Json::parse(text, nullptr, false);
    if (!document.is_object() || document["format"] != std::string(format))
        return {};
    return document;
}

inline std::string print(const Json& document) {
    return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

inline const Json& child(const Json& object, const char* key) {
    static const Json missing;
    const auto found = object.find(key);
    return found == object.end() ? missing : *found;
}

inline bool flag(const Json& object, const char* key, bool fallback) {
    const auto& field = child(object, key);
    return field.is_boolean() ? field.get<bool>() : fallback;
}

inline std::string text(const Json& object, const char* key) {
    const auto& field = child(object, key);
    return field.is_string() ? field.get<std::string>() : field.is_number() ? field.dump() : std::string();
}

template <typename Number>
Number number(const Json& object, const char* key, Number fallback, Number lowest, Number highest) {
    const auto value = parseNumber(text(object, key));
    return value ? static_cast<Number>(std::clamp<double>(*value, lowest, highest)) : fallback;
}

} // namespace lull::stored
