#pragma once

#include "Source/AudioFiles/Ffmpeg/Probe.h"

namespace lull {

/// Decodes one audio track with ffmpeg, at its own rate unless another is given.
std::unique_ptr<Source> decodeWithFfmpeg(const Probe& probe, const Track& track, int sampleRate = 0);

/// The file's fields, cover art and chapters, the last as markers at this rate.
Tags readTagsWithFfmpeg(const Probe& probe, int sampleRate);

} // namespace lull
