#pragma once

#include "Engine/Settings.h"

#include <optional>
#include <stdexcept>
#include <string>

/// The "Lull Microphone" source in the user's PipeWire. These calls wait on other programs, for seconds at most.
namespace lull::mic {

/// The message is one line that says what to do.
class MicError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What is left out stays as it is.
struct Request {
    std::optional<std::string> source; ///< a real microphone's name or description
    std::optional<float> reductionDb;
    bool makeDefault = false;
};

struct Status {
    bool enabled = false; ///< it starts with PipeWire
    bool running = false;
    bool inUse = false;
    bool isDefault = false;
    std::string source; ///< empty where it follows the default microphone
    float reductionDb = defaultReductionDb;
};

void turnOn(const Request& request);
/// Removes all that turnOn() made, and gives the default back. It works without a running PipeWire too.
void turnOff();
Status status();

} // namespace lull::mic
