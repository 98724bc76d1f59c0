#pragma once

#include "Plugin/Editor/Theme.h"
#include "Source/App/Worker.h"

#include <functional>

namespace lull::app {

/// `lull mic on` and `off` as a switch. PipeWire is asked on another thread, since it may take seconds to answer.
class MicrophoneSwitch final : private juce::AsyncUpdater {
public:
    /// `reductionDb` is read as the switch is turned on.
    explicit MicrophoneSwitch(std::function<float()> reductionDb);
    ~MicrophoneSwitch() override;

    [[nodiscard]] juce::Button& button() noexcept { return button_; }
    /// Why the last click failed, or nothing.
    [[nodiscard]] const juce::String& problem() const noexcept { return problem_; }

    std::function<void()> onAnswer;

private:
    /// Makes the change, if there is one, and then shows what is really so.
    void ask(std::function<void()> change);
    void handleAsyncUpdate() override;

    plugin::Switch button_{"Lull Microphone", "Offer a cleaned microphone to other programs, at the knob's present "
                                              "setting. It stays on after this app is closed."};
    juce::String problem_;
    bool busy_ = false;
    bool answeredOn_ = false;
    std::string answeredProblem_;
    Worker worker_;
};

} // namespace lull::app
