#pragma once

#include "Source/AudioFiles/Bytes.h"
#include "Source/AudioFiles/FileType.h"

#include <algorithm>

namespace lull {

/// How a kind of file frames its chunks.
struct Dialect {
    std::size_t idBytes;
    std::size_t sizeBytes;
    Endian endian;
    std::size_t alignment;
    bool sizeCountsHeader;
    const char* formatId;
    const char* audioId;

    [[nodiscard]] std::size_t headerBytes() const noexcept { return idBytes + sizeBytes; }
    [[nodiscard]] std::size_t padding(std::uint64_t size) const noexcept {
        return static_cast<std::size_t>((alignment - size % alignment) % alignment);
    }
};

inline Dialect dialectOf(FileType type) {
    switch (type) {
    case FileType::wave64:
        return {16, 8, Endian::little, 8, true, "fmt ", "data"};
    case FileType::aiff:
        return {4, 4, Endian::big, 2, false, "COMM", "SSND"};
    case FileType::caf:
        return {4, 8, Endian::big, 1, false, "desc", "data"};
    default:
        return {4, 4, Endian::little, 2, false, "fmt ", "data"};
    }
}

/// Whether it could name a chunk in WAV, AIFF or CAF.
inline bool isPlainId(std::string_view id) {
    return std::ranges::all_of(id, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

/// Wave64 names its chunks by GUIDs, most of which are a WAV id and a fixed ending.
namespace wave64 {

inline constexpr std::string_view ending{"\xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A", 12};
inline constexpr std::string_view riff{"riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\x00\x00", 16};
inline constexpr std::string_view list{"list\x2F\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\x00\x00", 16};

inline std::string idOf(std::string_view guid) {
    const bool hasWavId = guid.ends_with(ending) && isPlainId(guid.substr(0, 4));
    return std::string(guid == list ? "LIST" : hasWavId ? guid.substr(0, 4) : guid);
}

inline std::string guidOf(std::string_view id) {
    return id == "LIST" ? std::string(list) : std::string(id).append(id.size() == 4 ? ending : "");
}

} // namespace wave64

} // namespace lull
