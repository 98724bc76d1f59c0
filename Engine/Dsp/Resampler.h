#pragma once

#include "Engine/Dsp/SampleWindow.h"
#include "Engine/Kernels/AlignedVector.h"
#include "Engine/Kernels/Kernel.h"

#include <cstdint>

namespace lull {

/// The low-pass filter between a host's rate and the model's, the same in both directions.
struct ResamplingFilter {
    ResamplingFilter(int hostRate, int modelRate);

    double cutoffHertz;
    double lengthSeconds; ///< zero where the rates are equal
};

/// A linear-phase polyphase resampler for several signals in step. Its phase is an integer, so it never drifts.
class Resampler {
public:
    /// The output trails by `delaySeconds`, which is at least half the filter's length.
    Resampler(const Kernel& kernel, int inputRate, int outputRate, const ResamplingFilter& filter, double delaySeconds,
              std::size_t signals, std::size_t maxInput);

    /// The most that `available()` can be after `inputCount` more samples.
    static std::size_t maxOutput(std::size_t inputCount, int inputRate, int outputRate) noexcept;

    /// Takes `count` more samples of each signal, which the caller then writes to `input(signal)`.
    void extend(std::size_t count) noexcept;
    [[nodiscard]] float* input(std::size_t signal) const noexcept { return inputs_[signal]; }

    /// How many output samples the input so far allows.
    [[nodiscard]] std::size_t available() const noexcept;
    /// Makes the next `count` samples of each signal. It may leave over what one input sample yields, and no more.
    void produce(std::size_t count) noexcept;
    [[nodiscard]] float* output(std::size_t signal) noexcept { return outputs_.data() + signal * steps_.size(); }

    void reset() noexcept;

private:
    void designFilter(const ResamplingFilter& filter, int inputRate, double delaySeconds);

    const Kernel& kernel_;
    /// Time in ticks: an input sample lasts `inputTicks_`, and an output sample `outputTicks_`.
    std::int64_t inputTicks_;
    std::int64_t outputTicks_;
    /// When the next output is due, counted from the next input.
    std::int64_t due_ = 0;
    std::int64_t phases_;
    int taps_;
    AlignedVector<float> coefficients_;
    std::vector<SampleWindow> windows_;
    std::vector<float*> inputs_;
    std::vector<FilterStep> steps_;
    std::vector<float> outputs_;
};

} // namespace lull
