#include "Engine/Bands/UpperGains.h"

#include "Engine/Bands/BandWeights.h"
#include "Engine/Kernels/PackedMatrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lull::bands {
namespace {

constexpr int firstGuideBin = 160;
constexpr int endGuideBin = 250;
constexpr float memorySeconds = 0.5F;
/// A frame's power over the noise is at most this by chance.
constexpr float chanceRatio = 1.8F;
/// Noise this far above a frame's power has stopped.
constexpr float stoppedRatio = 30;
constexpr float tiny = 1e-30F;

std::size_t groupsIn(std::size_t bins) noexcept {
    return (std::max<std::size_t>(bins, modelBins) - modelBins + UpperGains::groupSize - 1) / UpperGains::groupSize;
}

float meanAround(const float* values, std::size_t count, std::size_t centre, std::size_t reach) noexcept {
    const std::size_t first = centre - std::min(centre, reach);
    const std::size_t end = std::min(centre + reach + 1, count);
    return std::accumulate(values + first, values + end, 0.0F) / float(end - first);
}

} // namespace

std::size_t UpperGains::paddedBins(std::size_t bins) noexcept {
    return modelBins + groupsIn(bins) * groupSize;
}

float UpperGains::voiceShare(const float* power, const float* gains) noexcept {
    float all = tiny;
    float kept = 0;
    for (int bin = firstGuideBin; bin < endGuideBin; ++bin) {
        all += power[bin];
        kept += power[bin] * gains[bin] * gains[bin];
    }
    return std::sqrt(kept / all);
}

UpperGains::UpperGains(const Kernel& kernel, std::size_t bins, float hopSeconds)
    : kernel_(&kernel), groups_(groupsIn(bins)), hopSeconds_(hopSeconds), slowestFall_(std::exp(-hopSeconds / 0.15F)),
      noise_(groups_ * groupSize), ratios_(groups_), floors_(paddedWidth(int(groups_)), 1.0F),
      smoothFloors_(floors_.size()) {}

void UpperGains::learn(const float* power, float voiceShare) noexcept {
    const float quiet = std::max(1 - 2 * voiceShare, 0.0F);
    const float seconds = quiet * quiet * hopSeconds_;
    heardSeconds_ = std::min(heardSeconds_ + seconds, memorySeconds);
    const float rate = seconds / (heardSeconds_ + 1e-9F);
    for (std::size_t first = 0; first < noise_.size(); first += groupSize) {
        const float* frame = power + modelBins + first;
        const float mean = std::accumulate(frame, frame + groupSize, 0.0F) / groupSize;
        // The lower bound keeps each ratio finite.
        const float lowest = 1e-9F * mean + tiny;
        for (std::size_t i = 0; i < groupSize; ++i) {
            const float noise = noise_[first + i] + rate * (frame[i] - noise_[first + i]);
            noise_[first + i] = std::max(std::min(noise, std::max(stoppedRatio * mean, slowestFall_ * noise)), lowest);
        }
    }
}

void UpperGains::write(const float* power, float voiceShare, float* gains) noexcept {
    // A harmonic mean, and then a geometric one, give the noise's floor without its tones.
    float* const inverses = gains + modelBins;
    for (std::size_t i = 0; i < noise_.size(); ++i)
        inverses[i] = 1 / noise_[i];
    for (std::size_t group = 0; group < groups_; ++group) {
        const float* inverse = inverses + group * groupSize;
        ratios_[group] = std::inner_product(inverse, inverse + groupSize, power + modelBins + group * groupSize, 0.0F);
        floors_[group] = groupSize / std::accumulate(inverse, inverse + groupSize, 0.0F);
    }
    std::fill(floors_.begin() + std::ptrdiff_t(groups_), floors_.end(), 1.0F);
    kernel_->logarithm(floors_.data(), floors_.size());
    for (std::size_t group = 0; group < groups_; ++group)
        smoothFloors_[group] = meanAround(floors_.data(), groups_, group, 2);
    std::fill(smoothFloors_.begin() + std::ptrdiff_t(groups_), smoothFloors_.end(), 0.0F);
    kernel_->exponential(smoothFloors_.data(), smoothFloors_.size());

    const float opening = std::min(2 * voiceShare, 1.0F);
    for (std::size_t group = 0; group < groups_; ++group) {
        const float ratio = meanAround(ratios_.data(), groups_, group, 2) / groupSize;
        const float voice = std::min(std::max(ratio - chanceRatio, 0.0F) * smoothFloors_[group], 1e36F);
        for (std::size_t i = group * groupSize; i < (group + 1) * groupSize; ++i)
            gains[modelBins + i] = opening * voice / (voice + noise_[i]);
    }

    // The hiss that the network leaves fades out over 3 kHz, where it would otherwise end in a step. Tones stay out.
    constexpr std::size_t fadeBins = 96;
    const float edge = gains[modelBins - 1];
    for (std::size_t i = 0; i < std::min(fadeBins, noise_.size()); ++i) {
        const float fade = 1 - float(i + 1) / fadeBins;
        const float hissShare = std::min(chanceRatio * smoothFloors_[i / groupSize], noise_[i]) / noise_[i];
        gains[modelBins + i] = std::max(gains[modelBins + i], edge * fade * fade * hissShare);
    }
}

void UpperGains::reset() noexcept {
    heardSeconds_ = 0;
    std::ranges::fill(noise_, 0.0F);
}

} // namespace lull::bands
