#include "Source/Cli/MicCommand.h"

#include "Base/Text.h"
#include "Source/Cli/Arguments.h"
#include "Source/Cli/Words.h"
#include "Source/Mic/Microphone.h"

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

mic::Request parseRequest(Words& words) {
    mic::Request request;
    while (words.next()) {
        if (words.isFlag("--default"))
            request.makeDefault = true;
        else if (words.isOption("--source"))
            request.source = words.value();
        else if (words.isOption("--reduction"))
            request.reductionDb = parseReduction(words.value());
        else
            words.refuse("'lull mic on' has no option " + words.word());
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
    Words options("lull mic", words);
    if (options.askForHelp())
        return help;
    if (words == std::vector<std::string>{"off"}) {
        mic::turnOff();
        return describe({});
    }
    if (options.next() && options.isFlag("on"))
        mic::turnOn(parseRequest(options));
    else if (words != std::vector<std::string>{"status"})
        options.refuse("'lull mic' takes on, off or status");
    return describe(mic::status());
}

} // namespace lull::cli
