#pragma once

#include "Source/App/AppSettings.h"
#include "Source/App/AudioRoute.h"

namespace lull::app {

/// Keeps the chosen audio device open, notices when it goes away, and takes it back when it returns. It never swaps in
/// another, as juce::AudioDeviceManager would: loudspeakers in place of headphones would howl.
class Devices final : private juce::Timer {
public:
    /// What can be chosen, and what is chosen once the defaults are filled in.
    struct Menu {
        juce::StringArray systems;
        juce::StringArray inputs;
        juce::StringArray outputs;
        int inputChannels = 0;
        DeviceChoice current;
    };

    Devices(AudioRoute& route, DeviceChoice choice);
    ~Devices() override;

    /// Looks for devices again and opens the choice. Monitoring goes off.
    void choose(DeviceChoice choice);

    [[nodiscard]] const DeviceChoice& choice() const noexcept { return choice_; }
    [[nodiscard]] const Menu& menu() const noexcept { return menu_; }
    [[nodiscard]] bool hasInput() const noexcept { return hasInput_; }
    [[nodiscard]] bool hasOutput() const noexcept { return hasOutput_; }
    /// What is wrong, as a sentence for the user; empty if nothing is.
    [[nodiscard]] const juce::String& problem() const noexcept { return problem_; }

    std::function<void()> onChange;

private:
    void timerCallback() override;
    void close();
    juce::AudioIODeviceType* scan();
    void connect();
    /// Returns the error, if any.
    juce::String open(juce::AudioIODeviceType& system, const juce::String& input, const juce::String& output);

    AudioRoute& route_;
    DeviceChoice choice_;
    Menu menu_;
    juce::String problem_;
    bool hasInput_ = false;
    bool hasOutput_ = false;
    bool wentAway_ = false;
    int silentTicks_ = 0;
    juce::OwnedArray<juce::AudioIODeviceType> systems_;
    std::unique_ptr<juce::AudioIODevice> device_;
};

} // namespace lull::app
