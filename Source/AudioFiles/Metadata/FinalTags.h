#pragma once

#include "Source/AudioFiles/Metadata/Metadata.h"

namespace lull {

inline constexpr std::size_t id3v1Bytes = 128;

/// Takes the ID3 and APE tags that taggers append to files of any kind, and hides them from the input, where a decoder
/// could take them for audio. The input is seekable, and stays where it is.
std::vector<Chunk> takeFinalTags(Input& input);

} // namespace lull
