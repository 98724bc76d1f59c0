#pragma once

#include "Engine/Model.h"

#include <cstddef>
#include <memory>

namespace lull {

/// Measures log band levels against the running level, for a model whose card asks for them. The norm after the
/// encoder hides how loud one hop is beside the next; these give it back. docs/models.md has the formula.
class BandLevels {
public:
    BandLevels(const BandLevelsSpec& spec, int sampleRate, std::size_t channels);
    ~BandLevels();

    /// Takes the hop that ends at `end`, with a window's worth of samples before that, and writes one value a band.
    void measure(std::size_t channel, const float* end, float* levels) noexcept;
    void reset() noexcept;

private:
    struct Band {
        std::size_t firstBin = 0;
        std::vector<float> weights;
    };
    /// Dividing by `weight` makes the average right from the first hop on.
    struct RunningLevel {
        double total = 0;
        double weight = 0;
    };
    class PowerSpectrum;

    static Band triangle(const std::vector<float>& centres, std::size_t band, std::size_t bins, double binHertz);

    std::unique_ptr<PowerSpectrum> spectrum_;
    std::vector<Band> bands_;
    double decay_;
    std::vector<RunningLevel> running_;
};

} // namespace lull
