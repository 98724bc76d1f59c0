#include "Source/App/MicrophoneSwitch.h"

#include "Source/Mic/Microphone.h"

namespace lull::app {

MicrophoneSwitch::MicrophoneSwitch(std::function<float()> reductionDb) {
    button_.onClick = [this, reductionDb = std::move(reductionDb)] {
        if (busy_)
            return;
        if (button_.getToggleState())
            ask([decibels = reductionDb()] { mic::turnOn({.source = {}, .reductionDb = decibels}); });
        else
            ask(mic::turnOff);
    };
    ask({});
}

MicrophoneSwitch::~MicrophoneSwitch() {
    worker_.stop();
    cancelPendingUpdate();
}

void MicrophoneSwitch::ask(std::function<void()> change) {
    busy_ = true;
    worker_.start([this, change = std::move(change)] {
        answeredOn_ = false;
        answeredProblem_.clear();
        try {
            if (change)
                change();
            answeredOn_ = mic::status().running;
        } catch (const std::exception& error) {
            // Those who never touch the switch need not hear that they have no PipeWire.
            answeredProblem_ = change ? error.what() : "";
        }
        triggerAsyncUpdate();
    });
}

void MicrophoneSwitch::handleAsyncUpdate() {
    worker_.stop();
    busy_ = false;
    button_.setToggleState(answeredOn_, juce::dontSendNotification);
    problem_ = juce::String::fromUTF8(answeredProblem_.c_str());
    if (onAnswer)
        onAnswer();
}

} // namespace lull::app
