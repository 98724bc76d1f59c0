#pragma once

#include <bit>
#include <cstdint>

namespace lull {

/// The value of an IEEE 754 half-precision number.
inline float widenHalf(std::uint16_t half) noexcept {
    const std::uint32_t sign = (half & 0x8000U) << 16U;
    const std::uint32_t exponent = (half >> 10U) & 0x1FU;
    const std::uint32_t fraction = half & 0x3FFU;
    if (exponent == 0)
        return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(float(fraction) * 0x1p-24F));
    const std::uint32_t wideExponent = exponent == 0x1FU ? 0xFFU : exponent + (127 - 15);
    return std::bit_cast<float>(sign | wideExponent << 23U | fraction << 13U);
}

} // namespace lull
