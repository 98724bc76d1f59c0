#pragma once

#include <cstddef>

/// What a model may ask for. docs/models.md lists these for users.
namespace lull::limits {

inline constexpr std::size_t cardBytes = std::size_t{256} << 10U;
inline constexpr std::size_t graphBytes = std::size_t{4} << 20U;
inline constexpr std::size_t weightsBytes = std::size_t{128} << 20U;
/// Summed over the layers, which may share blobs.
inline constexpr std::size_t weights = std::size_t{32} << 20U;
/// Floats of history for one channel of audio.
inline constexpr std::size_t stateValues = std::size_t{8} << 20U;

inline constexpr int channels = 1024;
inline constexpr int inputs = 16;
inline constexpr int hop = 1024;
/// Taps, dilations, paddings and delays, in samples or in hops.
inline constexpr int span = 8192;

} // namespace lull::limits
