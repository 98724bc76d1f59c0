#include "Engine/Tcn/BandLevels.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lull {
namespace {

constexpr double quietestLevel = 1e-5;
/// Bands are told apart down to 60 dB below the running level.
constexpr double bandRange = 1e6;

} // namespace

BandLevels::BandLevels(const BandLevelsSpec& spec, int sampleRate, const Kernel& kernel, std::size_t channels)
    : powers_(spec, sampleRate, kernel), hop_(spec.centres.size()),
      decay_(1 - double(hop_) / (double(spec.averageSeconds) * sampleRate)), running_(channels) {}

void BandLevels::measure(std::size_t channel, const float* end, float* levels) noexcept {
    const float* hop = end - hop_;
    const float rms = std::sqrt(std::inner_product(hop, end, hop, 0.0F) / float(hop_));
    RunningLevel& running = running_[channel];
    running = {decay_ * running.total + rms, decay_ * running.weight + 1};
    const double level = running.total / running.weight + quietestLevel;

    // Multiplying by the level makes the bands grow with the audio inputs, so that the norm removes both alike.
    const auto outputScale = float(level / std::numbers::ln10);
    const auto powerScale = float(bandRange / (level * level));
    const float* powers = powers_.measure(end);
    for (std::size_t band = 0; band < hop_; ++band)
        levels[band] = outputScale * std::log(1 + powers[band] * powerScale);
}

void BandLevels::reset() noexcept {
    std::ranges::fill(running_, RunningLevel{});
}

} // namespace lull
