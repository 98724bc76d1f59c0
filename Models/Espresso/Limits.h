#pragma once

#include "Models/ModelFile.h"

/// What an Espresso model may ask for. docs/models.md lists these for users.
namespace lull::limits {

/// Floats of history for one channel of audio.
inline constexpr std::size_t stateValues = std::size_t{8} << 20U;

inline constexpr int channels = 1024;
inline constexpr int inputs = 16;
inline constexpr int hop = 1024;
/// Taps, dilations, paddings and delays, in samples or in hops.
inline constexpr int span = 8192;

} // namespace lull::limits
