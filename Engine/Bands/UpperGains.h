#pragma once

#include "Engine/Kernels/AlignedVector.h"
#include "Engine/Kernels/Kernel.h"

namespace lull::bands {

/// One channel's gains above 8 kHz, where the network does not reach. Each bin's noise is learnt while the network
/// hears no voice from 5 to 8 kHz, and whatever then rises above that noise is kept.
class UpperGains {
public:
    /// Bins are taken in groups of this many, and the last group is padded.
    static constexpr std::size_t groupSize = 8;
    /// The floats that a whole spectrum's powers or gains need.
    static std::size_t paddedBins(std::size_t bins) noexcept;
    /// How much of the amplitude from 5 to 8 kHz the gains keep.
    static float voiceShare(const float* power, const float* gains) noexcept;

    UpperGains(const Kernel& kernel, std::size_t bins, float hopSeconds);

    /// These take whole spectra, and change only the bins above the network's.
    void learn(const float* power, float voiceShare) noexcept;
    void write(const float* power, float voiceShare, float* gains) noexcept;
    void reset() noexcept;

private:
    const Kernel* kernel_;
    std::size_t groups_;
    float hopSeconds_;
    float slowestFall_;
    float heardSeconds_ = 0;
    AlignedVector<float> noise_;
    AlignedVector<float> ratios_, floors_, smoothFloors_; // for each group
};

} // namespace lull::bands
