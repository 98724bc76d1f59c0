#include "Source/App/PlainWords.h"

#include "Base/Text.h"

#include <algorithm>
#include <array>

namespace lull::app {

std::string inPlainWords(std::string_view message, const std::filesystem::path& file) {
    std::string text(message);
    if (const std::string path = printable(utf8(file)) + ": "; text.starts_with(path)) {
        text.erase(0, path.size());
        constexpr std::array verbs{"is ", "has ", "cannot ", "needs ", "makes ", "changes "};
        if (std::ranges::any_of(verbs, [&](const char* verb) { return text.starts_with(verb); }))
            text.insert(0, "this file ");
    }
    if (const std::size_t option = text.find(" --"); option != std::string::npos) {
        const std::size_t alternative = text.rfind(", or ", option);
        text.resize(std::min(alternative != std::string::npos ? alternative : text.rfind("; ", option), text.size()));
    }
    return upperCase(text.substr(0, 1)) + text.substr(std::min<std::size_t>(1, text.size())) + ".";
}

} // namespace lull::app
