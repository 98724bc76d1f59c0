#pragma once

#include "Engine/Dsp/Ramp.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace lull {

/// Follows the loudest channel, whose gains serve all when channels are linked. A sum of the channels would
/// cancel where they are in opposite phase.
class Leader {
public:
    Leader(std::size_t channels, double hopsPerSecond)
        : energies_(channels), shares_(channels, Ramp(hopsPerSecond)), smoothing_(float(1 / (1 + hopsPerSecond))) {
        reset();
    }

    /// Averages over about a second.
    void listen(std::size_t channel, float hopEnergy) noexcept {
        energies_[channel] += smoothing_ * (hopEnergy - energies_[channel]);
    }

    /// Ends a hop.
    void advance() noexcept {
        constexpr float hysteresis = 4; // 6 dB
        const auto loudest = std::size_t(std::ranges::max_element(energies_) - energies_.begin());
        if (energies_[loudest] > hysteresis * energies_[channel_] && !shares_[channel_].isMoving()) {
            shares_[channel_].moveTo(0);
            shares_[loudest].moveTo(1);
            channel_ = loudest;
        }
        for (Ramp& share : shares_)
            share.next();
    }

    /// Crossfades one row for each channel into one. The rows are rectified, so they cannot cancel.
    void blend(const float* rows, std::size_t width, float* output) const noexcept {
        std::fill_n(output, width, 0.0F);
        for (std::size_t channel = 0; channel < shares_.size(); ++channel)
            if (const float share = shares_[channel].value(); share > 0)
                for (std::size_t i = 0; i < width; ++i)
                    output[i] += share * rows[channel * width + i];
    }

    [[nodiscard]] std::size_t channel() const noexcept { return channel_; }

    void reset() noexcept {
        std::ranges::fill(energies_, 0.0F);
        channel_ = 0;
        for (std::size_t channel = 0; channel < shares_.size(); ++channel)
            shares_[channel].jumpTo(channel == channel_ ? 1.0F : 0.0F);
    }

private:
    std::vector<float> energies_;
    std::vector<Ramp> shares_;
    float smoothing_;
    std::size_t channel_ = 0;
};

} // namespace lull
