#include "Source/App/Devices.h"

namespace lull::app {
namespace {

constexpr int tickMilliseconds = 500;
constexpr int ticksBetweenRetries = 4;
/// An unplugged ALSA device reports nothing; it just stops calling.
constexpr int ticksUntilLost = 10;
constexpr double preferredRate = 48000;

std::string defaultName(const juce::AudioIODeviceType& system, bool input) {
    return system.getDeviceNames(input)[system.getDefaultDeviceIndex(input)].toStdString();
}

double chooseRate(juce::AudioIODevice& device) {
    // On macOS and Windows a device has one rate for all programs, and a DAW may be running at it. ALSA states none.
    if (const double current = device.getCurrentSampleRate(); current >= minSampleRate && current <= maxSampleRate)
        return current;
    const auto rates = device.getAvailableSampleRates();
    const auto nearest = std::min_element(rates.begin(), rates.end(), [](double a, double b) {
        return std::abs(a - preferredRate) < std::abs(b - preferredRate);
    });
    return nearest == rates.end() ? preferredRate : *nearest;
}

} // namespace

Devices::Devices(AudioRoute& route, DeviceChoice choice) : route_(route) {
    choose(std::move(choice));
    startTimer(tickMilliseconds);
}

Devices::~Devices() {
    close();
}

void Devices::choose(DeviceChoice choice) {
    choice_ = std::move(choice);
    wentAway_ = false;
    connect();
}

void Devices::timerCallback() {
    if (device_ == nullptr) {
        if (++silentTicks_ >= ticksBetweenRetries)
            connect();
        return;
    }
    // JACK does not call a client whose ports the user has all disconnected.
    const bool unpatched = device_->getActiveInputChannels().isZero() && device_->getActiveOutputChannels().isZero();
    silentTicks_ = route_.wasCalled() || unpatched ? 0 : silentTicks_ + 1;
    if (!device_->isPlaying() || silentTicks_ >= ticksUntilLost) {
        wentAway_ = true;
        connect();
    }
}

void Devices::close() {
    route_.setMonitoring(false);
    if (device_ != nullptr)
        device_->close();
    device_.reset();
    hasInput_ = hasOutput_ = false;
    silentTicks_ = 0;
}

juce::AudioIODeviceType* Devices::scan() {
    // A system lists its devices only once, so each scan takes new ones.
    systems_.clear();
    juce::AudioDeviceManager().createAudioDeviceTypes(systems_);
    const auto wanted = wentAway_ ? menu_.current : choice_;
    menu_ = {{}, {}, {}, 0, wanted};
    for (const auto* system : systems_)
        menu_.systems.add(system->getTypeName());

    auto* chosen = systems_[menu_.systems.indexOf(juce::String(wanted.system))];
    // Whoever runs a JACK server means it to be used, and it holds the sound card.
    if (auto* jack = systems_[menu_.systems.indexOf("JACK")]; chosen == nullptr && jack != nullptr) {
        jack->scanForDevices();
        if (!jack->getDeviceNames(false).isEmpty())
            chosen = jack;
    }
    if (chosen == nullptr)
        chosen = systems_.getFirst();
    if (chosen == nullptr)
        return nullptr;

    chosen->scanForDevices();
    menu_.inputs = chosen->getDeviceNames(true);
    menu_.outputs = chosen->getDeviceNames(false);
    menu_.current.system = chosen->getTypeName().toStdString();
    if (wanted.input.empty())
        menu_.current.input = defaultName(*chosen, true);
    if (wanted.output.empty())
        menu_.current.output = defaultName(*chosen, false);
    return chosen;
}

void Devices::connect() {
    close();
    auto* system = scan();
    const auto ifListed = [](const juce::StringArray& names, const juce::String& name) {
        return names.contains(name) ? name : juce::String();
    };
    const auto input = ifListed(menu_.inputs, menu_.current.input);
    const auto output = ifListed(menu_.outputs, menu_.current.output);

    juce::String error;
    if (system != nullptr && (input.isNotEmpty() || output.isNotEmpty()))
        error = open(*system, input, output);
    // Recordings can be played without a microphone.
    if (system != nullptr && error.isNotEmpty() && input.isNotEmpty() && output.isNotEmpty())
        open(*system, {}, output);

    if (error.isNotEmpty())
        problem_ = "The audio device cannot be opened: " + error.trim().replaceCharacter('\n', ' ');
    else if (device_ == nullptr)
        problem_ = wentAway_ ? "The audio device has gone away. Lull is waiting for it to return."
                             : "No audio device was found. You can still clean recordings under Files.";
    else if (!hasInput_ || !hasOutput_)
        problem_ = juce::String(hasInput_ ? "The output" : "The input") +
                   " is not available. Connect it and press Rescan, or choose another.";
    else
        problem_.clear();
    if (onChange)
        onChange();
}

juce::String Devices::open(juce::AudioIODeviceType& system, const juce::String& input, const juce::String& output) {
    std::unique_ptr<juce::AudioIODevice> device(system.createDevice(output, input));
    if (device == nullptr)
        return "it is busy, or was unplugged";

    const int inputs = input.isEmpty() ? 0 : device->getInputChannelNames().size();
    const int outputs = output.isEmpty() ? 0 : std::min(device->getOutputChannelNames().size(), 2);
    auto& current = menu_.current;
    if (inputs > 0) {
        current.stereo = current.stereo && inputs >= 2;
        current.firstChannel = std::min(current.firstChannel, inputs - (current.stereo ? 2 : 1));
    }
    juce::BigInteger inputMask;
    juce::BigInteger outputMask;
    inputMask.setRange(current.firstChannel, current.stereo ? 2 : 1, inputs > 0);
    outputMask.setRange(0, outputs, true);
    if (auto error = device->open(inputMask, outputMask, chooseRate(*device), device->getDefaultBufferSize());
        error.isNotEmpty())
        return error;

    device->start(&route_);
    device_ = std::move(device);
    menu_.inputChannels = inputs;
    hasInput_ = inputs > 0;
    hasOutput_ = outputs > 0;
    return {};
}

} // namespace lull::app
