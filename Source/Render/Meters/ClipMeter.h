#pragma once

#include "Source/AudioFiles/Audio.h"

#include <algorithm>
#include <cmath>

namespace lull {

/// Counts the samples that an output in this format has no room for.
class ClipMeter {
public:
    explicit ClipMeter(const AudioFormat& stored) : clips_(!stored.lossy && !stored.samples.isFloat()) {}

    void add(std::span<const double> samples) {
        if (clips_)
            count_ += std::ranges::count_if(samples, [](double sample) { return std::abs(sample) > 1; });
    }

    void warn(Warnings& warnings) const {
        if (count_ > 0)
            warnings.push_back(std::to_string(count_) +
                               " samples passed full scale and were clipped; lower the level, or work in float");
    }

private:
    bool clips_;
    std::int64_t count_ = 0;
};

} // namespace lull
