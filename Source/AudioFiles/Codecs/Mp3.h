#pragma once

#include "Source/AudioFiles/Codecs/Sndfile.h"

namespace lull {

/// Decodes MPEG audio from the input's position. Null if there is none.
///
/// This uses libmpg123 itself because libsndfile stops at the length that the header states or that it has guessed,
/// which loses the end of joined files and of variable-rate files without a header.
std::unique_ptr<Source> openMp3(Input& input);

/// Writes an encoder's MP3 stream between these tags.
std::unique_ptr<EncodedOutput> mp3Output(File& file, const std::vector<Chunk>& tags);

} // namespace lull
