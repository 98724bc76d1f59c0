#include "Source/Cli/MicCommand.h"

#include "Source/Cli/Arguments.h"
#include "Source/Mic/Microphone.h"
#include "Source/Render/Text.h"

#include <algorithm>

namespace lull::cli {
namespace {

constexpr const char* help = R"(Adds a cleaned "Lull Microphone" to PipeWire, for every program that records.

Usage:
  lull mic on [OPTIONS]    add it, or change it; it stays after a restart
  lull mic off             remove it
  lull mic status

Options:
  --source NAME            The real microphone (the default one)
  --reduction DB           The most that noise is turned down: 0 to 60 (30)
  --default                Make it the default microphone until 'off'
)";

[[noreturn]] void refuse(const std::string& problem) {
    throw UsageError(problem + "; see 'lull mic --help'");
}

mic::Request parseRequest(const std::vector<std::string>& words) {
    mic::Request request;
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
        const std::size_t equals = word->find('=');
        const std::string option = word->substr(0, equals);
        const auto value = [&] {
            if (equals == std::string::npos && ++word == words.end())
                refuse(option + " needs a value");
            return equals == std::string::npos ? *word : word->substr(equals + 1);
        };
        if (*word == "--default")
            request.makeDefault = true;
        else if (option == "--source")
            request.source = value();
        else if (option == "--reduction")
            request.reductionDb = parseReduction(value());
        else
            refuse("'lull mic on' has no option " + *word);
    }
    return request;
}

std::string describe(const mic::Status& status) {
    if (!status.running)
        return status.enabled ? "Lull Microphone is on, but not running; 'lull mic on' starts it.\n"
                              : "Lull Microphone is off.\n";
    return std::string("Lull Microphone is on, and ") + (status.inUse ? "in use" : "idle") + ".\n  source     " +
           (status.source.empty() ? "the default microphone" : printable(status.source)) + "\n  reduction  " +
           fixed(status.reductionDb, 1) + " dB\n  default    " + (status.isDefault ? "yes" : "no") + "\n";
}

} // namespace

std::string runMic(const std::vector<std::string>& words) {
    if (std::ranges::any_of(words, [](const std::string& word) { return word == "--help" || word == "-h"; }))
        return help;
    if (words == std::vector<std::string>{"off"}) {
        mic::turnOff();
        return describe({});
    }
    if (!words.empty() && words.front() == "on")
        mic::turnOn(parseRequest(words));
    else if (words != std::vector<std::string>{"status"})
        refuse("'lull mic' takes on, off or status");
    return describe(mic::status());
}

} // namespace lull::cli
