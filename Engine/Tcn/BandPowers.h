#pragma once

#include "Engine/Kernels/PackedMatrix.h"
#include "Engine/Tcn/TcnModel.h"

namespace lull {

/// The mean power in triangular bands of a Hann-windowed frame, scaled so that white noise has its own power in each.
///
/// The frame is read as rows of `panelWidth` samples, and its DFT is taken down the columns and then along the rows.
/// That makes each step a product for the engine's kernels, which is several times faster than a scalar FFT.
class BandPowers {
public:
    BandPowers(const BandLevelsSpec& spec, int sampleRate, const Kernel& kernel);

    /// Takes the frame that ends at `end`. The result lasts until the next call.
    const float* measure(const float* end) noexcept;

private:
    const Kernel& kernel_;
    int rows_;
    /// A real signal's other rows mirror these.
    int keptRows_;
    std::vector<float> window_;
    /// Complex rows hold their real parts, then their imaginary parts.
    std::vector<float> columnTransform_;
    std::vector<float> twiddles_;
    PackedMatrix rowTransform_;
    PackedMatrix bands_;

    AlignedVector<float> frame_;
    AlignedVector<float> columns_;
    AlignedVector<float> bins_;
    AlignedVector<float> powers_;
    AlignedVector<float> result_;
};

} // namespace lull
