#pragma once

#include "Engine/Kernels/StoredWeights.h"

#include <vector>

namespace lull::bands {

/// The transform that the network is trained on. At other rates it lasts about as long, so a bin keeps its pitch.
inline constexpr int modelRate = 16000;
inline constexpr int modelSize = 512;
inline constexpr int modelBins = modelSize / 2 + 1;

/// The network sees positions: each bin below 3 kHz, and then one for every five bins.
inline constexpr int finePositions = 96;
inline constexpr int widePositions = 32;
inline constexpr int binsInWide = 5;
inline constexpr int positions = finePositions + widePositions;
inline constexpr int featuresInPosition = 5;
/// Positions that a band sees on either side of its own.
inline constexpr int neighbours = 2;

/// In samples at the model's rate. The window is the one for synthesis, which sets the delay.
struct Timing {
    int hop = 0;
    int window = 0;
};

struct Sizes {
    int bands = 0;
    int channels = 0; ///< for each band
    int hidden = 0;   ///< for each band, inside a layer
    int whole = 0;    ///< channels inside a layer that sees the whole spectrum
    int squeezed = 0; ///< channels that each band gives to such a layer
    int gainSets = 0; ///< the second one removes the room

    [[nodiscard]] int positionsInBand() const noexcept { return positions / bands; }
    [[nodiscard]] int featuresInBand() const noexcept {
        return featuresInPosition * (positionsInBand() + 2 * neighbours);
    }
};

enum class LayerKind { acrossBands, overTime, wholeSpectrum };

/// docs/models.md gives each tensor's shape. Those that a kind of layer lacks are empty.
struct LayerWeights {
    LayerKind kind{};
    StoredWeights up, bias, down, mix, squeeze, gather, scatter, expand;
};

struct BandWeights {
    Sizes sizes;
    StoredWeights first, place, second;
    std::vector<LayerWeights> layers;
    StoredWeights last, direct, bias;
};

} // namespace lull::bands
