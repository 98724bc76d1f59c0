#pragma once

#include "Engine/Bands/BandWeights.h"
#include "Engine/Kernels/PackedMatrix.h"

#include <optional>

namespace lull::bands {

/// A matrix that every band goes through, and what each band adds to the product.
class SharedMatrix {
public:
    SharedMatrix() = default;
    /// Takes [input][output] and, unless it is empty, [band][output].
    SharedMatrix(const StoredWeights& weights, int inputs, int bands, const StoredWeights& bias = {});

    /// Values are laid out as [channel][band].
    void apply(const Kernel& kernel, const float* input, float* output) const noexcept {
        kernel.multiplyColumns(view(), input, bias_.empty() ? nullptr : bias_.data(), output);
    }
    void addTo(const Kernel& kernel, const float* input, float* output) const noexcept {
        kernel.multiplyColumns(view(), input, output, output);
    }
    /// Padded.
    [[nodiscard]] int outputs() const noexcept { return outputs_; }

private:
    [[nodiscard]] ColumnMatrix view() const noexcept { return {weights_.data(), inputs_, outputs_, bands_}; }

    int inputs_ = 0;
    int outputs_ = 0;
    int bands_ = 0;
    AlignedVector<float> weights_;
    AlignedVector<float> bias_;
};

/// For each hidden channel, a matrix from bands to bands.
class BandMixes {
public:
    BandMixes() = default;
    BandMixes(const StoredWeights& weights, const Sizes& sizes, WeightFormat format);

    [[nodiscard]] RowMixes view() const noexcept;

private:
    int hidden_ = 0;
    int bands_ = 0;
    AlignedVector<float> floats_;
    AlignedVector<std::uint16_t> halves_;
};

/// The middle of a layer that sees the whole spectrum. Its channels are padded to `width`.
struct WholeMatrices {
    WholeMatrices(const LayerWeights& weights, const Sizes& sizes, WeightFormat format);

    int width;
    PackedMatrix gather, up, down, scatter;
    AlignedVector<float> bias;
};

struct PackedLayer {
    LayerKind kind{};
    SharedMatrix into, outOf;
    BandMixes mixes;
    std::optional<WholeMatrices> whole;
    std::size_t stateOffset = 0;
};

/// A model's weights in the layouts that the kernels read.
struct PackedLayers {
    /// The large matrices stay halves if they were stored so and `format` allows it.
    PackedLayers(const BandWeights& weights, WeightFormat format);

    Sizes sizes;
    SharedMatrix first, second, direct, last;
    std::vector<PackedLayer> layers;
    std::size_t stateSize = 0; ///< floats for one channel of audio
};

} // namespace lull::bands
