#pragma once

#include "Engine/Tcn/HopRing.h"
#include "Engine/Tcn/PackedNetwork.h"
#include "Engine/Tcn/TcnModel.h"

namespace lull {

/// The front norm, the blocks and the mask layer, for several independent lanes that go through the weights together.
/// Rows are ordered by hop, then by lane.
class MaskNetwork {
public:
    MaskNetwork(const TcnModel& model, const Kernel& kernel, std::size_t lanes, std::size_t maxHops);

    /// Takes `hops` hops of encoder output for the first `lanes` lanes, and returns their masks. In economy mode
    /// it returns only those of hops whose number is a multiple of economyStride.
    const float* process(const float* encoded, std::uint64_t firstHop, std::size_t hops, std::size_t lanes,
                         bool economy) noexcept;

    /// Fills in the history that economy mode left out. The next hop must be a multiple of economyStride.
    void leaveEconomy() noexcept;
    /// Gives `count` lanes, from the first on, the history of lane `source`.
    void copyLane(std::size_t source, std::size_t count) noexcept;
    void reset() noexcept;

private:
    struct BlockState {
        HopRing history;
        HopRing skip;
    };
    /// The hops of one call whose numbers are multiples of `stride`.
    struct HopRange {
        std::uint64_t first;
        std::uint64_t end;
        std::uint64_t stride;

        [[nodiscard]] HopRange every(std::uint64_t wider) const noexcept {
            return {(first + wider - 1) & ~(wider - 1), end, wider};
        }
    };

    /// Returns the number of rows that it leaves.
    int runBlock(std::size_t block, HopRange input, std::uint64_t outputStride, std::size_t lanes, int rows) noexcept;
    void multiply(const PackedMatrix& matrix, const float* input, int rows, float* output) noexcept;

    const TcnModel& model_;
    const Kernel& kernel_;
    const PackedNetwork& weights_;
    std::size_t width_;
    std::vector<std::vector<BlockState>> lanes_;
    AlignedVector<float> residual_;
    AlignedVector<float> product_;
    AlignedVector<std::uint8_t> bytes_;
    std::vector<RowScale> scales_;
};

} // namespace lull
