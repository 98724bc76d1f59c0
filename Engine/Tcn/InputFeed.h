#pragma once

#include "Engine/Dsp/SampleWindow.h"
#include "Engine/Tcn/BandLevels.h"

namespace lull {

/// Fills the network's inputs from each channel's one microphone, as the model's card says.
class InputFeed {
public:
    InputFeed(const TcnModel& model, const Kernel& kernel, std::size_t channels, std::size_t maxSamples);

    /// Adds samples to a channel, and returns where they now are. The model's latency before them can be read too.
    const float* append(std::size_t channel, const float* samples, std::size_t count) noexcept;

    /// Writes what the encoder sees, as [input][tap], for the hop that ends `age` samples before the channel's newest.
    /// Returns the hop's energy. Call it once for each hop, in order.
    float writeHop(std::size_t channel, std::size_t age, float* row) noexcept;

    void reset() noexcept;

private:
    const std::vector<int>& delays_;
    std::size_t hop_;
    std::size_t taps_;
    std::vector<SampleWindow> microphones_;
    std::optional<BandLevels> bandLevels_;
    std::vector<SampleWindow> levels_;
};

} // namespace lull
