#pragma once

#include <xsimd/xsimd.hpp>

#include <vector>

namespace lull {

/// Starts on a cache line, which suits every vector width.
template <typename T>
using AlignedVector = std::vector<T, xsimd::aligned_allocator<T, 64>>;

} // namespace lull
