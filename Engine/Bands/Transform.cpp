#include "Engine/Bands/Transform.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lull::bands {
namespace {

/// A quarter of a sine wave.
double rise(int index, int length) {
    return std::sin(std::numbers::pi / 2 * (index + 0.5) / length);
}

/// Keeps several sums, which the compiler may put in vectors.
float dot(const float* a, const float* b, std::size_t count) noexcept {
    std::array<float, 16> sums{};
    const std::size_t whole = count - count % sums.size();
    for (std::size_t i = 0; i < whole; i += sums.size())
        for (std::size_t lane = 0; lane < sums.size(); ++lane)
            sums[lane] += a[i + lane] * b[i + lane];
    return std::accumulate(sums.begin(), sums.end(), std::inner_product(a + whole, a + count, b + whole, 0.0F));
}

} // namespace

// Asking for a little under 32 ms lets the nearest quick size lie on either side of it.
Framing::Framing(Timing timing, int sampleRate) noexcept
    : size(RealFft::quickSize(int(std::lround(sampleRate * 0.0316)))), hop(timing.hop * size / modelSize),
      window(std::clamp(hop * timing.window / timing.hop, hop + 1, size)) {}

Transform::Transform(const Framing& framing)
    : framing_(framing), fft_(framing.size), analysis_(framing.size), meanWeights_(framing.size),
      synthesis_(framing.window), frame_(framing.size) {
    const auto [size, hop, window] = framing;
    const int falling = window / 2;
    for (int i = 0; i < size; ++i)
        analysis_[i] = float(i < size - falling ? rise(i, size - falling) : rise(size - 1 - i, falling));
    const double energy = std::inner_product(analysis_.begin(), analysis_.end(), analysis_.begin(), 0.0);
    std::ranges::transform(analysis_, meanWeights_.begin(),
                           [&](double weight) { return float(weight * weight / energy); });

    // The two windows together add up to 1 from frame to frame.
    for (int i = 0; i < window; ++i) {
        const int fromEdge = std::min(i, window - 1 - i);
        const double both = fromEdge < window - hop ? std::pow(rise(fromEdge, window - hop), 2) : 1;
        synthesis_[i] = float(both / analysis_[size - window + i] / size);
    }
}

void Transform::analyse(const float* samples, std::complex<float>* bins) noexcept {
    const float mean = dot(samples, meanWeights_.data(), frame_.size());
    for (std::size_t i = 0; i < frame_.size(); ++i)
        frame_[i] = (samples[i] - mean) * analysis_[i];
    fft_.forward(frame_.data(), bins);
}

void Transform::synthesise(const std::complex<float>* bins, float* tail, float* output) noexcept {
    fft_.inverse(bins, frame_.data());
    const auto [size, hop, window] = framing_;
    const float* samples = &frame_[size - window];
    for (int i = 0; i < hop; ++i)
        output[i] = samples[i] * synthesis_[i];
    for (int i = 0; i < window - hop; ++i) {
        output[i] += tail[i];
        tail[i] = samples[hop + i] * synthesis_[hop + i];
    }
}

} // namespace lull::bands
