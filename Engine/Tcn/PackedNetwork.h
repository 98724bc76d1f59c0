#pragma once

#include "Engine/Kernels/PackedMatrix.h"
#include "Engine/Tcn/NetworkWeights.h"

namespace lull {

struct PackedNorm {
    PackedNorm(const NormWeights& weights, int width);
    [[nodiscard]] NormView view() const noexcept { return {gain.data(), offset.data(), epsilon}; }

    AlignedVector<float> gain;
    AlignedVector<float> offset;
    float epsilon;
};

struct PackedBlock {
    PackedBlock(const BlockWeights& weights, RowShape rowShape, WeightFormat format);
    [[nodiscard]] BlockView view() const noexcept {
        return {shape, firstSlope, firstNorm.view(), taps.data(), secondSlope, secondNorm.view()};
    }

    RowShape shape;
    PackedMatrix mix;
    float firstSlope;
    PackedNorm firstNorm;
    AlignedVector<float> taps;
    float secondSlope;
    PackedNorm secondNorm;
};

/// The network's weights, laid out for kernels of one format.
struct PackedNetwork {
    PackedNetwork(const NetworkWeights& weights, WeightFormat format);

    RowShape shape;
    PackedMatrix encoder;
    PackedNorm frontNorm;
    PackedMatrix bottleneck;
    std::vector<PackedBlock> blocks;
    PackedMatrix mask;
    PackedMatrix decoder;
};

} // namespace lull
