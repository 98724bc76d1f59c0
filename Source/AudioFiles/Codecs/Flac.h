#pragma once

#include "Source/AudioFiles/Codecs/Sndfile.h"

namespace lull {

/// Decodes all of the FLAC stream that starts at `start`, whatever length it states, and any that are joined to it.
/// The input is past the metadata blocks. Null if libsndfile cannot.
std::unique_ptr<Source> openFlacStreams(Input& input, std::int64_t start);

/// Reads the metadata blocks at the start of a FLAC file.
std::vector<Chunk> readFlacBlocks(Input& input, Warnings& warnings);

/// Writes an encoder's FLAC stream with these metadata blocks.
std::unique_ptr<EncodedOutput> flacOutput(File& file, const std::vector<Chunk>& blocks);

} // namespace lull
