#pragma once

#include "Engine/Bands/BandWeights.h"
#include "Engine/Kernels/Kernel.h"

#include <array>

namespace lull::bands {

/// What the network sees of one channel's spectra. All of it is relative to running levels, so the input's scale does
/// not matter.
class Features {
public:
    /// [position][feature], with zeros for the neighbours past either end.
    using Values = std::array<float, std::size_t(positions + 2 * neighbours) * featuresInPosition>;

    /// `hop` is at the model's rate.
    Features(const Kernel& kernel, int hop);

    /// Takes the power of `modelBins` bins.
    const Values& next(const float* power) noexcept;
    void reset() noexcept;

private:
    using Positions = std::array<float, positions>;
    struct Tables;

    float nextLevel(const Positions& power) noexcept;
    void findHarmonics(float* views) noexcept;
    float& value(int position, int feature) noexcept {
        return values_[std::size_t(position + neighbours) * featuresInPosition + feature];
    }

    const Kernel* kernel_;
    const Tables* tables_;
    float keep_;
    float levelCount_ = 0, meanAmplitude_ = 0, peakAmplitude_ = 0;
    float logCount_ = 0;
    Positions meanLog_{};
    Values values_{};
};

/// From a gain for each position to one for each of `modelBins` bins.
void spreadOverBins(const float* positionGains, float* binGains) noexcept;

} // namespace lull::bands
