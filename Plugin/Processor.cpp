#include "Plugin/Processor.h"

#include "Models/BuiltInModels.h"

namespace lull::plugin {
namespace {

bool isSupported(int sampleRate) {
    return sampleRate >= minSampleRate && sampleRate <= maxSampleRate;
}

} // namespace

Processor::Processor()
    : AudioProcessor(BusesProperties()
                         .withInput("Input", juce::AudioChannelSet::stereo())
                         .withOutput("Output", juce::AudioChannelSet::stereo())),
      model_(builtInModel()) {}

bool Processor::isBusesLayoutSupported(const BusesLayout& layout) const {
    // Hosts built on JUCE ask a VST3 for its latency after setting the rate, but before prepareToPlay(). This is the
    // only call that reaches us in between.
    if (wrapperType == wrapperType_VST3)
        const_cast<Processor*>(this)->announceLatency();

    const auto input = layout.getMainInputChannelSet();
    const auto output = layout.getMainOutputChannelSet();
    if (input.size() == 1 && output.size() == 2)
        return true;
    return input == output && input.size() >= 1 && input.size() <= maxPluginChannels;
}

void Processor::announceLatency() {
    const int rate = juce::roundToInt(getSampleRate());
    if (announcedRate_.exchange(rate) != rate)
        setLatencySamples(isSupported(rate) ? Stream(model_, {rate, 1}).latency() : 0);
}

void Processor::prepareToPlay(double sampleRate, int /*maxBlockSize*/) {
    const StreamFormat format{.sampleRate = juce::roundToInt(sampleRate), .channels = getMainBusNumInputChannels()};
    std::string problem;
    stream_.reset();
    bounce_ = {};
    if (!isSupported(format.sampleRate)) {
        problem = "Lull works from 8 to 192 kHz, not at " + std::to_string(format.sampleRate) + " Hz";
    } else {
        try {
            stream_.emplace(model_, format, parameters_.read());
        } catch (const std::exception& error) {
            problem = error.what();
        }
    }
    const int latency = stream_ ? stream_->latency() : 0;
    tailSeconds_.store(stream_ ? latency / sampleRate : 0);
    {
        const std::scoped_lock lock(displayMutex_);
        status_ = {format.sampleRate, format.channels, latency, problem, status_.savedModel};
    }
    announcedRate_.store(format.sampleRate);
    setLatencySamples(latency);
}

void Processor::processBlock(juce::AudioBuffer<float>& buffer, juce::MidiBuffer&) noexcept LULL_REALTIME {
    clean(buffer, parameters_.read());
}

void Processor::processBlockBypassed(juce::AudioBuffer<float>& buffer, juce::MidiBuffer&) noexcept LULL_REALTIME {
    auto settings = parameters_.read();
    settings.bypass = true;
    clean(buffer, settings);
}

void Processor::clean(juce::AudioBuffer<float>& buffer, const Settings& settings) noexcept LULL_REALTIME {
    const int inputs = getTotalNumInputChannels();
    const auto frames = static_cast<std::size_t>(buffer.getNumSamples());
    if (frames == 0 || inputs == 0 || buffer.getNumChannels() < inputs)
        return;
    float* const* channels = buffer.getArrayOfWritePointers();
    const std::span<const float* const> signal(channels, static_cast<std::size_t>(inputs));

    tap_.beginBlock(signal, frames);
    if (stream_ && stream_->format().channels == inputs) {
        auto& stream = *stream_;
        const bool wasReset = resetWanted_.exchange(false);
        if (wasReset)
            bounce_ = {};
        if (bounceStarts(buffer) || wasReset)
            stream.reset();
        stream.setSettings(settings);
        stream.process(channels, channels, frames);
    }
    tap_.endBlock(signal);

    for (int channel = inputs; channel < std::min(getTotalNumOutputChannels(), buffer.getNumChannels()); ++channel)
        std::copy_n(channels[0], frames, channels[channel]);
}

bool Processor::bounceStarts(const juce::AudioBuffer<float>& buffer) noexcept LULL_REALTIME {
    if (!isNonRealtime()) {
        bounce_ = {};
        return false;
    }
    if (bounce_.passed())
        return false;
    BounceStart::Transport transport;
    if (const auto* host = getPlayHead()) {
        const auto now = host->getPosition().orFallback(juce::AudioPlayHead::PositionInfo());
        transport = {now.getIsPlaying(), now.getTimeInSamples().orFallback(0)};
    }
    // Above zero, as a host may add a trace of DC against denormals.
    constexpr float silence = 1e-15F;
    bool silent = true;
    for (int channel = 0; channel < getTotalNumInputChannels(); ++channel)
        silent = silent && buffer.getMagnitude(channel, 0, buffer.getNumSamples()) < silence;
    return bounce_.startsAt(transport, silent, buffer.getNumSamples(), getLatencySamples());
}

Status Processor::status() const {
    const std::scoped_lock lock(displayMutex_);
    return status_;
}

State Processor::state() const {
    const std::scoped_lock lock(displayMutex_);
    return {parameters_.read(), model_->name(), model_->hash(), windowSize_};
}

void Processor::setState(const State& state) {
    parameters_.write(state.settings);
    const std::scoped_lock lock(displayMutex_);
    windowSize_ = state.window;
    status_.savedModel = state.modelHash == model_->hash() ? std::string() : state.modelName;
}

void Processor::setWindowSize(WindowSize size) {
    const std::scoped_lock lock(displayMutex_);
    windowSize_ = size;
}

void Processor::getStateInformation(juce::MemoryBlock& destination) {
    const auto text = writeState(state());
    destination.replaceAll(text.data(), text.size());
}

void Processor::setStateInformation(const void* data, int bytes) {
    const auto size = static_cast<std::size_t>(data != nullptr ? std::max(bytes, 0) : 0);
    setState(readState({static_cast<const char*>(data), size}));
}

} // namespace lull::plugin
