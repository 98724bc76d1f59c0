#pragma once

#include "Engine/Kernels/StoredWeights.h"

#include <vector>

namespace lull {

/// A layer norm over the channels of one hop.
struct NormWeights {
    StoredWeights gain;
    StoredWeights offset;
    float epsilon = 0;
};

struct BlockWeights {
    static constexpr int tapCount = 3;

    StoredWeights mix; ///< [output][input]
    float firstSlope = 0;
    NormWeights firstNorm;
    StoredWeights taps; ///< [channel][tap], oldest tap first
    int dilation = 1;
    float secondSlope = 0;
    NormWeights secondNorm;
    int skipDelay = 0; ///< hops
};

/// aid-8 or a sibling, as a loader hands it to the engine.
struct NetworkWeights {
    int inputs = 0;
    int hop = 0;
    int channels = 0;

    int encoderTaps = 0;
    StoredWeights encoder; ///< [channel][input][tap], oldest tap first
    NormWeights frontNorm;
    StoredWeights bottleneck; ///< [output][input]
    std::vector<BlockWeights> blocks;
    StoredWeights maskTaps; ///< run across the channels, centred
    int lookAhead = 0;      ///< hops for which the encoder's output waits for its mask
    StoredWeights decoder;  ///< [channel][two hops of samples]
    float decoderBias = 0;
};

} // namespace lull
