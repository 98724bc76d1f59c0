#include "Engine/Tcn/UpperBand.h"

#include <cmath>
#include <numbers>

namespace lull {
namespace {

/// 5 kHz for a 16 kHz model: above the vowels, where the sounds that reach the upper band already show.
constexpr double cornerShare = 5.0 / 16;
constexpr double smoothingSeconds = 0.005;

float keptShare(float before, float after) noexcept {
    return std::sqrt(std::min(after / (before + 1e-20F), 1.0F));
}

} // namespace

UpperBand::UpperBand(int modelRate, std::size_t channels)
    : smoothing_(float(1 - std::exp(-1 / (smoothingSeconds * modelRate)))), meters_(channels), linked_(modelRate) {
    // A second-order Butterworth high-pass, by the bilinear transform.
    const double k = std::tan(std::numbers::pi * cornerShare);
    const double norm = 1 / (1 + std::numbers::sqrt2 * k + k * k);
    inputGain_ = float(norm);
    firstFeedback_ = float(2 * (k * k - 1) * norm);
    secondFeedback_ = float((1 - std::numbers::sqrt2 * k + k * k) * norm);
}

void UpperBand::measure(Meter& meter, float sample) const noexcept {
    const float input = inputGain_ * sample;
    const float output = input + meter.first;
    meter.first = (meter.second - 2 * input) - firstFeedback_ * output;
    meter.second = input - secondFeedback_ * output;
    meter.energy += smoothing_ * (output * output - meter.energy);
}

void UpperBand::process(std::span<const Channel> channels, std::size_t count) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
        float allBefore = 0;
        float allAfter = 0;
        for (std::size_t c = 0; c < channels.size(); ++c) {
            Meters& meters = meters_[c];
            measure(meters.before, channels[c].before[i]);
            measure(meters.after, channels[c].after[i]);
            allBefore += meters.before.energy;
            allAfter += meters.after.energy;
            channels[c].gain[i] = keptShare(meters.before.energy, meters.after.energy);
        }
        if (const float linked = linked_.next(); linked > 0) {
            const float shared = linked * keptShare(allBefore, allAfter);
            for (const Channel& channel : channels)
                channel.gain[i] = shared + (1 - linked) * channel.gain[i];
        }
    }
}

void UpperBand::reset(bool linked) noexcept {
    std::ranges::fill(meters_, Meters{});
    linked_.jumpTo(linked ? 1.0F : 0.0F);
}

} // namespace lull
