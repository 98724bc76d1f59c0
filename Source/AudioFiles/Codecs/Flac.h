#pragma once

#include "Source/AudioFiles/Codecs/Sndfile.h"

namespace lull {

/// Reads the metadata blocks at the start of a FLAC file.
std::vector<Chunk> readFlacBlocks(Input& input, Warnings& warnings);

/// Writes an encoder's FLAC stream with these metadata blocks.
std::unique_ptr<EncodedOutput> flacOutput(File& file, const std::vector<Chunk>& blocks);

} // namespace lull
