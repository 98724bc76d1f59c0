#pragma once

#include "Engine/Tcn/TcnModel.h"

#include <memory>
#include <string>
#include <vector>

namespace lull::test {

/// The sizes of a relative of aid-8.
struct SiblingShape {
    int channels = 20;
    int hop = 8;
    int encoderTaps = 16;
    int maskTaps = 5;
    int sampleRate = 16000;
    std::vector<int> inputDelays{0, 16};
    std::vector<int> dilations{1, 2, 4};
    int lookAheadBlocks = 2;
    bool halfWeights = true;

    static SiblingShape random(unsigned seed);
};

/// A model's three files.
struct ModelFiles {
    std::string card;
    std::string graph;
    std::string weights;

    /// The model that made Tests/Data/Reference/output.wav.
    static ModelFiles reference();
    /// Seeded weights, under layer names that mean nothing.
    static ModelFiles sibling(const SiblingShape& shape, unsigned seed);

    [[nodiscard]] std::shared_ptr<const TcnModel> load() const;
};

} // namespace lull::test
