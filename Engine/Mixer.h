#pragma once

#include "Engine/Dsp/Ramp.h"
#include "Engine/Settings.h"

#include <cmath>
#include <cstddef>

namespace lull {

/// Reduction, noise only and bypass: each is a pair of gains for the dry and the fully cleaned signal.
class Mixer {
public:
    explicit Mixer(int sampleRate) : dry_(sampleRate), wet_(sampleRate) {}

    void fadeTo(const Settings& settings) noexcept {
        const Gains gains = gainsFor(settings);
        dry_.moveTo(gains.dry);
        wet_.moveTo(gains.wet);
    }

    void jumpTo(const Settings& settings) noexcept {
        const Gains gains = gainsFor(settings);
        dry_.jumpTo(gains.dry);
        wet_.jumpTo(gains.wet);
    }

    void process(const float* dry, const float* wet, float* output, std::size_t count) noexcept {
        std::size_t i = 0;
        for (; i < count && (dry_.isMoving() || wet_.isMoving()); ++i)
            output[i] = mix({dry_.next(), wet_.next()}, dry[i], wet[i]);
        const Gains gains{dry_.value(), wet_.value()};
        for (; i < count; ++i)
            output[i] = mix(gains, dry[i], wet[i]);
    }

private:
    struct Gains {
        float dry;
        float wet;
    };

    static Gains gainsFor(const Settings& settings) noexcept {
        if (settings.bypass)
            return {1, 0};
        const float left = settings.reductionDb >= maxReductionDb ? 0 : std::pow(10.0F, settings.reductionDb / -20);
        return settings.noiseOnly ? Gains{1 - left, left - 1} : Gains{left, 1 - left};
    }

    /// Passing the dry sample untouched keeps even denormals and the sign of zero.
    static float mix(Gains gains, float dry, float wet) noexcept {
        return gains.dry == 1 && gains.wet == 0 ? dry : gains.dry * dry + gains.wet * wet;
    }

    Ramp dry_;
    Ramp wet_;
};

} // namespace lull
