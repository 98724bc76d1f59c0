#include "Engine/Tcn/InputFeed.h"

#include <numeric>

namespace lull {
namespace {

std::size_t microphoneHistory(const TcnModel& model) {
    const TcnSpec& spec = model.spec();
    const int encoderReach = std::ranges::max(spec.inputDelays) + model.weights().encoderTaps;
    return std::size_t(std::max({encoderReach, model.graphLatency(), spec.bandLevels ? spec.bandLevels->window : 0}));
}

} // namespace

InputFeed::InputFeed(const TcnModel& model, const Kernel& kernel, std::size_t channels, std::size_t maxSamples)
    : delays_(model.spec().inputDelays), hop_(model.weights().hop), taps_(model.weights().encoderTaps),
      microphones_(channels, SampleWindow(microphoneHistory(model), maxSamples)) {
    if (const auto& spec = model.spec().bandLevels) {
        bandLevels_.emplace(*spec, model.sampleRate(), kernel, channels);
        levels_.assign(channels, SampleWindow(taps_, hop_));
    }
}

const float* InputFeed::append(std::size_t channel, const float* samples, std::size_t count) noexcept {
    return std::copy_n(samples, count, microphones_[channel].append(count)) - count;
}

float InputFeed::writeHop(std::size_t channel, std::size_t age, float* row) noexcept {
    const float* end = microphones_[channel].end() - age;
    for (const int delay : delays_)
        row = std::copy_n(end - delay - taps_, taps_, row);
    if (bandLevels_) {
        bandLevels_->measure(channel, end, levels_[channel].append(hop_));
        std::copy_n(levels_[channel].end() - taps_, taps_, row);
    }
    return std::inner_product(end - hop_, end, end - hop_, 0.0F);
}

void InputFeed::reset() noexcept {
    for (SampleWindow& window : microphones_)
        window.reset();
    for (SampleWindow& window : levels_)
        window.reset();
    if (bandLevels_)
        bandLevels_->reset();
}

} // namespace lull
