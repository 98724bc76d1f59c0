#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace lull {

enum class Endian { little, big };

/// Takes fields from bytes that cannot be trusted. Past the end it gives zeros and empty text, and ok() turns false.
class ByteReader {
public:
    ByteReader(std::string_view bytes, Endian endian) : bytes_(bytes), endian_(endian) {}

    [[nodiscard]] bool ok() const noexcept { return ok_; }
    [[nodiscard]] std::string_view rest() const noexcept { return bytes_; }

    std::string_view take(std::uint64_t count) noexcept {
        ok_ = ok_ && count <= bytes_.size();
        const auto taken = bytes_.substr(0, static_cast<std::size_t>(std::min<std::uint64_t>(count, bytes_.size())));
        bytes_.remove_prefix(taken.size());
        return ok_ ? taken : std::string_view();
    }

    std::uint64_t number(std::size_t width) noexcept {
        const std::string_view field = take(width);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < field.size(); ++i)
            value = value << 8 | static_cast<unsigned char>(field[endian_ == Endian::big ? i : width - 1 - i]);
        return value;
    }

    int u8() noexcept { return static_cast<int>(number(1)); }
    int u16() noexcept { return static_cast<int>(number(2)); }
    std::uint32_t u32() noexcept { return static_cast<std::uint32_t>(number(4)); }
    std::uint64_t u64() noexcept { return number(8); }

private:
    std::string_view bytes_;
    Endian endian_;
    bool ok_ = true;
};

/// The low `width` bytes of an integer.
template <typename Integer>
std::string packed(Integer value, std::size_t width, Endian endian) {
    std::string bytes(width, '\0');
    for (std::size_t i = 0; i < width; ++i)
        bytes[endian == Endian::big ? width - 1 - i : i] =
            static_cast<char>(static_cast<std::uint64_t>(value) >> 8 * i);
    return bytes;
}

template <typename Integer>
std::string little(Integer value, std::size_t width) {
    return packed(value, width, Endian::little);
}

template <typename Integer>
std::string big(Integer value, std::size_t width) {
    return packed(value, width, Endian::big);
}

/// Like substr(), but empty where that would throw.
inline std::string_view slice(std::string_view bytes, std::size_t start, std::size_t count = std::string_view::npos) {
    return bytes.substr(std::min(start, bytes.size()), count);
}

inline std::string_view untilNul(std::string_view bytes) {
    return bytes.substr(0, bytes.find('\0'));
}

} // namespace lull
