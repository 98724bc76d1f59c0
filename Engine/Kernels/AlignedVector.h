#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace lull {

/// xsimd has such an allocator, but it comes only with all of xsimd, which Clang cannot read with JUCE's flags.
template <typename T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    CacheLineAllocator() = default;
    template <typename Other>
    explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* values, std::size_t /*count*/) noexcept { ::operator delete(values, alignment); }
    bool operator==(const CacheLineAllocator&) const = default;
};

/// Starts on a cache line, which suits every vector width.
template <typename T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

} // namespace lull
