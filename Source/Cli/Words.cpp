#include "Source/Cli/Words.h"

#include "Source/Cli/Arguments.h"

#include <algorithm>

namespace lull::cli {

Words::Words(std::string command, std::vector<std::string> words)
    : command_(std::move(command)), words_(std::move(words)) {}

bool Words::askForHelp() const {
    return std::ranges::any_of(words_, [](const std::string& word) { return word == "--help" || word == "-h"; });
}

std::string Words::value() {
    const std::string& option = word();
    if (const std::size_t equals = option.find('='); equals != std::string::npos)
        return option.substr(equals + 1);
    if (!next())
        refuse(option + " needs a value");
    return word();
}

void Words::refuse(const std::string& problem) const {
    throw UsageError(problem + "; see '" + command_ + " --help'");
}

} // namespace lull::cli
