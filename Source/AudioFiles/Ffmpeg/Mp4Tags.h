#pragma once

#include "Source/AudioFiles/Ffmpeg/Probe.h"

namespace lull {

/// Adds what ffprobe does not show of an MP4 or MOV: tags that it does not know, second values, and tracks' names.
void addMp4Tags(Probe& probe);

} // namespace lull
