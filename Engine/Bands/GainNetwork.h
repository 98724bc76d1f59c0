#pragma once

#include "Engine/Bands/Features.h"
#include "Engine/Bands/PackedLayers.h"

namespace lull::bands {

/// The layers, from features to a gain for each position. Frames are gathered and then taken through one layer at a
/// time, so that its weights are fetched once for all of them.
class GainNetwork {
public:
    GainNetwork(const PackedLayers& weights, const Kernel& kernel, std::size_t channels, std::size_t maxRows);

    /// Adds a channel's next frame, and returns its row.
    std::size_t add(std::size_t channel, const Features::Values& features) noexcept;
    /// Runs the rows that were added. The next one added is row 0 again.
    void run() noexcept;
    /// Writes a gain for each position.
    void readGains(std::size_t row, int set, float* gains) const noexcept;
    void reset() noexcept;

private:
    void mixAcrossBands(const PackedLayer& layer, std::size_t row) noexcept;
    void mixOverTime(const PackedLayer& layer, std::size_t row) noexcept;
    void mixWholeSpectrum(const PackedLayer& layer, const WholeMatrices& whole) noexcept;
    void enter(const PackedLayer& layer, std::size_t row) noexcept;
    void normaliseWholeRows(const float* input, int width, float* output) const noexcept;
    float* values(std::size_t row) noexcept { return &values_[row * valuesInRow_]; }
    float* state(const PackedLayer& layer, std::size_t row) noexcept {
        return &states_[rowChannels_[row] * weights_.stateSize + layer.stateOffset];
    }

    const PackedLayers& weights_;
    const Kernel& kernel_;
    Sizes sizes_;
    std::size_t valuesInRow_;
    std::size_t hiddenInRow_;
    std::size_t gainsInRow_;
    std::size_t rows_ = 0;
    std::vector<std::size_t> rowChannels_;
    AlignedVector<float> states_, values_, gains_;
    AlignedVector<float> unfolded_, normalised_, hidden_;                // for one row
    AlignedVector<float> squeezed_, wholeValues_, wholeInput_, wholeUp_; // for all rows
};

} // namespace lull::bands
