#pragma once

#include "Engine/Kernels/AlignedVector.h"

#include <algorithm>
#include <cstdint>

namespace lull {

/// One of the graph's states: a row for each of the last `length` hops. It starts as zeros.
class HopRing {
public:
    HopRing(int length, int width) : rows_(std::size_t(length) * width, 0.0F), length_(length), width_(width) {}

    /// The row that holds hop `hop - length` until hop `hop` replaces it. Null in a ring of no length.
    float* slot(std::uint64_t hop) noexcept {
        if (length_ == 0)
            return nullptr;
        const bool powerOfTwo = (length_ & (length_ - 1)) == 0;
        return rows_.data() + (powerOfTwo ? hop & (length_ - 1) : hop % length_) * width_;
    }

    /// Where only every `stride`-th hop has been written, repeats those rows in between. `stride` divides the length.
    void fillGaps(std::size_t stride) noexcept {
        for (std::size_t row = 0; row < length_; ++row)
            if (row % stride != 0)
                std::copy_n(slot(row - 1), width_, slot(row));
    }

    /// `other` has the same size.
    void copyFrom(const HopRing& other) noexcept { std::ranges::copy(other.rows_, rows_.begin()); }

    void reset() noexcept { std::ranges::fill(rows_, 0.0F); }

private:
    AlignedVector<float> rows_;
    std::size_t length_;
    std::size_t width_;
};

} // namespace lull
