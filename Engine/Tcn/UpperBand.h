#pragma once

#include "Engine/Dsp/Ramp.h"

#include <cstddef>
#include <span>
#include <vector>

namespace lull {

/// Finds the gain for the band above the model's: the share of the top of its own band that the network kept. Speech
/// then keeps its air, and hiss goes in the pauses. It runs at the model's rate.
class UpperBand {
public:
    struct Channel {
        const float* before; ///< the network's input, aligned with its output
        const float* after;
        float* gain;
    };

    UpperBand(int modelRate, std::size_t channels);

    /// Linked channels share one gain.
    void setLinked(bool linked) noexcept { linked_.moveTo(linked ? 1.0F : 0.0F); }
    void process(std::span<const Channel> channels, std::size_t count) noexcept;
    void reset(bool linked) noexcept;

private:
    struct Meter {
        float first = 0;
        float second = 0;
        float energy = 0;
    };
    struct Meters {
        Meter before;
        Meter after;
    };

    void measure(Meter& meter, float sample) const noexcept;

    float inputGain_;
    float firstFeedback_;
    float secondFeedback_;
    float smoothing_;
    std::vector<Meters> meters_;
    Ramp linked_;
};

} // namespace lull
