#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

/// Little-endian numbers in a file's bytes, which need not be aligned.
namespace lull {

static_assert(std::endian::native == std::endian::little);

/// The caller has checked that the bytes hold it.
template <typename Number>
Number storedNumber(std::string_view bytes, std::size_t offset = 0) noexcept {
    Number number{};
    std::memcpy(&number, &bytes[offset], sizeof number);
    return number;
}

template <typename Number>
std::vector<Number> storedNumbers(std::string_view bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    if (!numbers.empty())
        std::memcpy(numbers.data(), &bytes.front(), numbers.size() * sizeof(Number));
    return numbers;
}

inline bool isFiniteHalf(std::uint16_t half) noexcept {
    constexpr unsigned exponent = 0x7C00;
    return (half & exponent) != exponent;
}

} // namespace lull
