#pragma once

// The text and the markers that WAV, AIFF and CAF keep in chunks of their own, and ID3v1.

#include "Source/AudioFiles/Metadata/Metadata.h"

namespace lull {

/// Adds what the chunks of a file of this type say. Returns the chunks that it does not understand.
std::vector<const Chunk*> readChunkTags(const Metadata& metadata, Tags& tags);

/// Adds chunks for the fields and markers that the type has a place for, and returns the rest.
Tags writeChunkTags(FileType type, Tags tags, std::vector<Chunk>& chunks);

} // namespace lull
