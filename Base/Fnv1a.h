#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace lull {

/// 64-bit FNV-1a. Saved projects and users' shards depend on its results. It is no defence against forgery.
class Fnv1a {
public:
    template <typename Values>
    void add(const Values& values) noexcept {
        for (const std::byte byte : std::as_bytes(std::span(values)))
            value_ = (value_ ^ std::uint64_t(byte)) * 0x100000001B3U;
    }

    [[nodiscard]] std::uint64_t value() const noexcept { return value_; }

    /// The value as 16 hex digits.
    [[nodiscard]] std::string digits() const {
        std::string text;
        for (int shift = 60; shift >= 0; shift -= 4)
            text += "0123456789abcdef"[value_ >> unsigned(shift) & 0xFU];
        return text;
    }

private:
    std::uint64_t value_ = 0xCBF29CE484222325U;
};

} // namespace lull
