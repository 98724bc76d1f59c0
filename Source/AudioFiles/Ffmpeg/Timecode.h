#pragma once

#include "Source/AudioFiles/Ffmpeg/Probe.h"

namespace lull {

/// If the video has a timecode, adds a `bext` chunk whose time reference puts the audio track's first sample at it.
void addTimeReference(const Probe& probe, const Track& audio, int sampleRate, Metadata& metadata);

} // namespace lull
