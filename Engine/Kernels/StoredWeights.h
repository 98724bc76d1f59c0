#pragma once

#include "Engine/Kernels/Half.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace lull {

/// Weights in the precision in which they were stored: one of the two vectors is empty.
struct StoredWeights {
    std::vector<float> floats;
    std::vector<std::uint16_t> halves;

    [[nodiscard]] std::size_t size() const noexcept { return floats.size() + halves.size(); }
    float operator[](std::size_t index) const noexcept {
        return halves.empty() ? floats[index] : widenHalf(halves[index]);
    }
};

} // namespace lull
