#pragma once

#include "Engine/Tcn/NetworkWeights.h"
#include "Models/Espresso/Blobs.h"

namespace lull::espresso {

/// The layers of aid-8 or a sibling, by the part that each plays.
struct Structure {
    struct Block {
        Convolution mix;
        Prelu firstActivation{};
        LayerNorm firstNorm{};
        Convolution taps;
        Prelu secondActivation{};
        LayerNorm secondNorm{};
        int skipDelay = 0;
    };

    Convolution encoder;
    LayerNorm frontNorm{};
    Convolution bottleneck;
    std::vector<Block> blocks;
    Convolution mask;
    int lookAhead = 0;
    Convolution decoder;
};

/// Recognises the network by how its layers connect; their names play no part. Throws a ModelError that names the
/// layer that the engine cannot run.
Structure recognise(const Graph& graph);

/// Throws a ModelError if the blobs do not fit.
NetworkWeights bindWeights(const Structure& structure, const Blobs& blobs);

} // namespace lull::espresso
