#include "Engine/Bands/Features.h"

#include "Engine/Kernels/PackedMatrix.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lull::bands {
namespace {

enum Feature : int { logPower, change, loudness, harmonicsOfLoudness, harmonicsOfChange };
constexpr int viewCount = 2;
constexpr int pitches = 240;
constexpr double lowestPitch = 70;
constexpr double highestPitch = 600;

/// A bin above the fine ones lies between the centres of two wide positions.
struct Between {
    int below;
    float shareAbove;
};

constexpr auto wideBins = [] {
    std::array<Between, modelBins - finePositions> table{};
    for (int bin = 0; bin < int(table.size()); ++bin) {
        const int place = std::clamp(bin - binsInWide / 2, 0, (widePositions - 1) * binsInWide);
        const int below = std::min(place / binsInWide, widePositions - 2);
        table.at(bin) = {finePositions + below, float(place - below * binsInWide) / binsInWide};
    }
    return table;
}();

template <typename Weight>
PackedMatrix tabulate(int outputs, int inputs, Weight weight) {
    StoredWeights table;
    for (int output = 0; output < outputs; ++output)
        for (int input = 0; input < inputs; ++input)
            table.floats.push_back(float(weight(output, input)));
    return {table, outputs, inputs, WeightFormat::float32};
}

/// Peaks at each harmonic of a pitch.
double comb(int pitch, int bin) {
    const double hertz = lowestPitch * std::pow(highestPitch / lowestPitch, double(pitch) / (pitches - 1));
    const double spacing = hertz * modelSize / modelRate;
    return bin > 0.3 * spacing ? std::cos(2 * std::numbers::pi * bin / spacing) : 0;
}

template <typename Weight>
double sumOverFine(Weight weight) {
    double total = 0;
    for (int bin = 0; bin < finePositions; ++bin)
        total += weight(bin);
    return total;
}

PackedMatrix smoothingMatrix() {
    constexpr int reach = 21; // beyond it a weight is lost in rounding, and the kernels skip zeros
    const auto bell = [](int distance) {
        return std::abs(distance) > reach ? 0 : std::exp(-distance * distance / 25.0);
    };
    std::array<double, finePositions> totals{};
    for (int to = 0; to < finePositions; ++to)
        totals.at(to) = sumOverFine([&](int from) { return bell(to - from); });
    return tabulate(finePositions, finePositions, [&](int to, int from) { return bell(to - from) / totals.at(to); });
}

PackedMatrix scoringMatrix() {
    const auto emphasis = [](int bin) { return 1 / (1 + bin / 24.0); };
    const double total = sumOverFine(emphasis);
    return tabulate(pitches, finePositions,
                    [&](int pitch, int bin) { return comb(pitch, bin) * emphasis(bin) / total; });
}

} // namespace

struct Features::Tables {
    PackedMatrix smoothing = smoothingMatrix();
    PackedMatrix scoring = scoringMatrix();
    PackedMatrix combs = tabulate(finePositions, pitches, [](int bin, int pitch) { return comb(pitch, bin); });
};

Features::Features(const Kernel& kernel, int hop) : kernel_(&kernel), keep_(std::exp(-float(hop) / modelRate)) {
    static const Tables shared;
    tables_ = &shared;
}

const Features::Values& Features::next(const float* power) noexcept {
    alignas(64) Positions logs{};
    std::copy_n(power, finePositions, logs.begin());
    for (std::size_t bin = 0; bin < wideBins.size(); ++bin) {
        const auto [below, shareAbove] = wideBins[bin];
        const float share = power[finePositions + bin] * (1.0F / binsInWide);
        logs[below] += share * (1 - shareAbove);
        logs[below + 1] += share * shareAbove;
    }
    const float perLevel = 1 / nextLevel(logs);
    for (float& relative : logs)
        relative = relative * perLevel + 1e-7F;
    kernel_->logarithm(logs.data(), positions);

    // The two views that harmonics are sought in lie side by side: the change, and then the loudness.
    alignas(64) std::array<float, finePositions + positions> views{};
    float* const loudnesses = &views[finePositions];
    logCount_ = logCount_ * keep_ + 1;
    const float rate = 1 / logCount_;
    for (int i = 0; i < positions; ++i) {
        meanLog_[i] += rate * (logs[i] - meanLog_[i]);
        value(i, logPower) = 0.25F * logs[i] + 1;
        value(i, change) = 0.4F * (logs[i] - meanLog_[i]);
        loudnesses[i] = 0.2F * logs[i];
    }
    for (int i = 0; i < finePositions; ++i)
        views[i] = 0.5F * value(i, change);
    kernel_->exponential(views.data(), views.size());
    for (int i = 0; i < positions; ++i)
        value(i, loudness) = 2 * loudnesses[i] - 1;
    findHarmonics(views.data());
    return values_;
}

/// A running mean of the amplitude, which falls at once when the sound does by over 50 dB. Returns its square.
float Features::nextLevel(const Positions& power) noexcept {
    constexpr int rumble = 3;
    const float amplitude =
        std::sqrt(std::accumulate(power.begin() + rumble, power.end(), 0.0F) / (positions - rumble));
    levelCount_ = levelCount_ * std::sqrt(keep_) + 1;
    peakAmplitude_ = std::max(amplitude, 0.1F * peakAmplitude_);
    meanAmplitude_ = std::min(meanAmplitude_ + (amplitude - meanAmplitude_) / levelCount_, 300 * peakAmplitude_);
    return meanAmplitude_ * meanAmplitude_ + 1e-30F;
}

/// For each view, the comb of its likeliest pitch, as strong as it fits. The views are used up.
void Features::findHarmonics(float* views) noexcept {
    alignas(64) std::array<float, std::size_t(viewCount) * finePositions> means;
    kernel_->multiply(tables_->smoothing.view(), views, viewCount, means.data(), {});
    for (std::size_t start = 0; start < means.size(); start += finePositions) {
        const float* mean = &means[start];
        const float overall = std::accumulate(mean, mean + finePositions, 0.0F) / finePositions + 1e-6F;
        for (int i = 0; i < finePositions; ++i)
            views[start + i] = (views[start + i] - mean[i]) / std::sqrt(mean[i] * overall + 1e-6F);
    }

    alignas(64) std::array<float, std::size_t(viewCount) * pitches> scores;
    kernel_->multiply(tables_->scoring.view(), views, viewCount, scores.data(), {});
    std::array<float, viewCount> strengths{};
    for (std::size_t view = 0; view < viewCount; ++view) {
        float* score = &scores[view * pitches];
        const float best = *std::max_element(score, score + pitches);
        for (int i = 0; i < pitches; ++i)
            score[i] = std::max(60 * (score[i] - best), -60.0F);
        kernel_->exponential(score, pitches);
        strengths[view] = 8 * best / std::accumulate(score, score + pitches, 0.0F);
    }

    kernel_->multiply(tables_->combs.view(), scores.data(), viewCount, views, {});
    for (int i = 0; i < finePositions; ++i) {
        value(i, harmonicsOfChange) = strengths[0] * views[i];
        value(i, harmonicsOfLoudness) = strengths[1] * views[finePositions + i];
    }
}

void Features::reset() noexcept {
    levelCount_ = meanAmplitude_ = peakAmplitude_ = logCount_ = 0;
    meanLog_ = {};
}

void spreadOverBins(const float* positionGains, float* binGains) noexcept {
    std::copy_n(positionGains, finePositions, binGains);
    for (std::size_t bin = 0; bin < wideBins.size(); ++bin) {
        const auto [below, shareAbove] = wideBins[bin];
        binGains[finePositions + bin] = positionGains[below] * (1 - shareAbove) + positionGains[below + 1] * shareAbove;
    }
}

} // namespace lull::bands
