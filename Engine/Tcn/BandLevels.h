#pragma once

#include "Engine/Tcn/BandPowers.h"

namespace lull {

/// Measures log band levels against the running level, for a model whose card asks for them. The norm after the
/// encoder hides how loud one hop is beside the next; these give it back. docs/models.md has the formula.
class BandLevels {
public:
    BandLevels(const BandLevelsSpec& spec, int sampleRate, const Kernel& kernel, std::size_t channels);

    /// Takes the hop that ends at `end`, with a window's worth of samples before that, and writes one value a band.
    void measure(std::size_t channel, const float* end, float* levels) noexcept;
    void reset() noexcept;

private:
    /// Dividing by `weight` makes the average right from the first hop on.
    struct RunningLevel {
        double total = 0;
        double weight = 0;
    };

    BandPowers powers_;
    std::size_t hop_;
    double decay_;
    std::vector<RunningLevel> running_;
};

} // namespace lull
