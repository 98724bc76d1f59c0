#include "Engine/Bands/GainNetwork.h"

#include "Engine/Dsp/FloatSafety.h"

#include <cmath>
#include <functional>
#include <numeric>

namespace lull::bands {
namespace {

/// A little over 1, so that the network can leave a bin as it is without saturating.
constexpr float largestGain = 1.1F;

} // namespace

GainNetwork::GainNetwork(const PackedLayers& weights, const Kernel& kernel, std::size_t channels, std::size_t maxRows)
    : weights_(weights), kernel_(kernel), sizes_(weights.sizes),
      valuesInRow_(std::size_t(sizes_.channels) * sizes_.bands),
      hiddenInRow_(std::size_t(sizes_.hidden) * sizes_.bands),
      gainsInRow_(std::size_t(weights.last.outputs()) * sizes_.bands), rowChannels_(maxRows),
      states_(channels * weights.stateSize), values_(maxRows * valuesInRow_), gains_(maxRows * gainsInRow_),
      unfolded_(std::size_t(sizes_.featuresInBand()) * sizes_.bands), normalised_(valuesInRow_),
      hidden_(3 * hiddenInRow_), squeezed_(maxRows * sizes_.squeezed * sizes_.bands),
      wholeValues_(maxRows * paddedWidth(sizes_.whole)), wholeInput_(wholeValues_.size()),
      wholeUp_(3 * wholeValues_.size()) {}

std::size_t GainNetwork::add(std::size_t channel, const Features::Values& features) noexcept {
    const std::size_t row = rows_++;
    rowChannels_[row] = channel;
    const std::size_t bands = sizes_.bands;
    const std::size_t step = std::size_t(featuresInPosition) * sizes_.positionsInBand();
    const std::size_t count = sizes_.featuresInBand();
    for (std::size_t feature = 0; feature < count; ++feature)
        for (std::size_t band = 0; band < bands; ++band)
            unfolded_[feature * bands + band] = features[band * step + feature];

    float* encoded = normalised_.data();
    weights_.first.apply(kernel_, unfolded_.data(), encoded);
    kernel_.silu(encoded, valuesInRow_);
    weights_.second.apply(kernel_, encoded, values(row));
    weights_.direct.apply(kernel_, encoded, &gains_[row * gainsInRow_]);
    return row;
}

void GainNetwork::run() noexcept {
    if (rows_ == 0)
        return;
    for (const PackedLayer& layer : weights_.layers) {
        if (layer.whole)
            mixWholeSpectrum(layer, *layer.whole);
        for (std::size_t row = 0; row < rows_ && layer.kind == LayerKind::acrossBands; ++row)
            mixAcrossBands(layer, row);
        for (std::size_t row = 0; row < rows_ && layer.kind == LayerKind::overTime; ++row)
            mixOverTime(layer, row);
    }
    for (std::size_t row = 0; row < rows_; ++row)
        weights_.last.addTo(kernel_, values(row), &gains_[row * gainsInRow_]);
    kernel_.sigmoid(gains_.data(), rows_ * gainsInRow_);
    rows_ = 0;
}

void GainNetwork::enter(const PackedLayer& layer, std::size_t row) noexcept {
    kernel_.normaliseColumns(values(row), sizes_.channels, sizes_.bands, normalised_.data());
    layer.into.apply(kernel_, normalised_.data(), hidden_.data());
}

void GainNetwork::mixAcrossBands(const PackedLayer& layer, std::size_t row) noexcept {
    enter(layer, row);
    float* gates = &hidden_[hiddenInRow_];
    kernel_.silu(hidden_.data(), hiddenInRow_);
    kernel_.mixAndGate(layer.mixes.view(), hidden_.data(), gates);
    layer.outOf.addTo(kernel_, gates, values(row));
}

void GainNetwork::mixOverTime(const PackedLayer& layer, std::size_t row) noexcept {
    enter(layer, row);
    kernel_.gateMeans(hidden_.data(), hiddenInRow_, state(layer, row), hidden_.data());
    layer.outOf.addTo(kernel_, hidden_.data(), values(row));
}

/// Gathers a few channels of every band into one wide row, mixes that over time, and hands it back to the bands.
void GainNetwork::mixWholeSpectrum(const PackedLayer& layer, const WholeMatrices& whole) noexcept {
    const std::size_t width = whole.width;
    const std::size_t squeezedInRow = std::size_t(sizes_.squeezed) * sizes_.bands;
    const auto multiply = [&](const PackedMatrix& matrix, const auto& input, auto& output) {
        kernel_.multiply(matrix.view(), input.data(), int(rows_), output.data(), {});
    };

    for (std::size_t row = 0; row < rows_; ++row)
        layer.into.apply(kernel_, values(row), &squeezed_[row * squeezedInRow]);
    multiply(whole.gather, squeezed_, wholeValues_);
    kernel_.silu(wholeValues_.data(), rows_ * width);

    normaliseWholeRows(wholeValues_.data(), whole.width, wholeInput_.data());
    multiply(whole.up, wholeInput_, wholeUp_);
    for (std::size_t row = 0; row < rows_; ++row) {
        float* controls = &wholeUp_[row * 3 * width];
        std::transform(whole.bias.begin(), whole.bias.end(), controls, controls, std::plus());
        kernel_.gateMeans(controls, width, state(layer, row), &wholeInput_[row * width]);
    }
    multiply(whole.down, wholeInput_, wholeUp_);
    for (std::size_t i = 0; i < rows_ * width; ++i)
        wholeValues_[i] += wholeUp_[i];

    normaliseWholeRows(wholeValues_.data(), whole.width, wholeInput_.data());
    multiply(whole.scatter, wholeInput_, squeezed_);
    for (std::size_t row = 0; row < rows_; ++row)
        layer.outOf.addTo(kernel_, &squeezed_[row * squeezedInRow], values(row));
}

void GainNetwork::normaliseWholeRows(const float* input, int width, float* output) const noexcept {
    for (std::size_t row = 0; row < rows_; ++row, input += width, output += width) {
        const float mean = std::inner_product(input, input + width, input, 0.0F) / float(sizes_.whole);
        const float scale = 1 / std::sqrt(mean + rmsEpsilon);
        std::transform(input, input + width, output, [scale](float value) { return value * scale; });
    }
}

void GainNetwork::readGains(std::size_t row, int set, float* gains) const noexcept {
    const std::size_t bands = sizes_.bands;
    const std::size_t count = sizes_.positionsInBand();
    const float* source = &gains_[row * gainsInRow_ + set * count * bands];
    for (std::size_t i = 0; i < count; ++i)
        for (std::size_t band = 0; band < bands; ++band)
            gains[band * count + i] = largestGain * finiteOrZero(source[i * bands + band]); // wild weights overflow
}

void GainNetwork::reset() noexcept {
    std::ranges::fill(states_, 0.0F);
}

} // namespace lull::bands
