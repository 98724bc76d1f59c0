#include "Engine/PackedMatrix.h"

#include <algorithm>
#include <cmath>

namespace lull {

PackedMatrix::PackedMatrix(const StoredWeights& weights, int outputs, int inputs, WeightFormat format)
    : format_(format == WeightFormat::float16 && weights.halves.empty() ? WeightFormat::float32 : format),
      depth_(format == WeightFormat::int8 ? int8Depth : 1), inputs_(paddedWidth(inputs)),
      ranges_(std::size_t(paddedWidth(outputs) / panelWidth), StepRange{inputs_ / depth_, 0}) {
    const auto paddedOutputs = std::size_t(paddedWidth(outputs));
    const std::size_t size = paddedOutputs * std::size_t(inputs_);
    floats_.resize(format_ == WeightFormat::float32 ? size : 0);
    halves_.resize(format_ == WeightFormat::float16 ? size : 0);
    if (format_ == WeightFormat::int8) {
        bytes_.resize(size);
        scales_.resize(paddedOutputs);
        sums_.resize(paddedOutputs);
    }

    std::vector<float> row(std::size_t(inputs_), 0.0F);
    for (int output = 0; output < outputs; ++output) {
        const std::size_t start = std::size_t(output) * std::size_t(inputs);
        for (int input = 0; input < inputs; ++input)
            row[input] = weights[start + input];
        includeInRange(output, row);
        const std::size_t first = position(output, 0);
        if (format_ == WeightFormat::int8) {
            quantise(output, row);
        } else if (format_ == WeightFormat::float16) {
            for (int input = 0; input < inputs; ++input)
                halves_[first + input * panelWidth] = weights.halves[start + input];
        } else {
            for (int input = 0; input < inputs; ++input)
                floats_[first + input * panelWidth] = row[input];
        }
    }
}

std::size_t PackedMatrix::position(int output, int input) const noexcept {
    const std::size_t panelStart = std::size_t(output / panelWidth) * panelWidth * std::size_t(inputs_);
    return panelStart + std::size_t((input / depth_ * panelWidth + output % panelWidth) * depth_ + input % depth_);
}

void PackedMatrix::includeInRange(int output, const std::vector<float>& row) {
    const auto isUsed = [](float weight) { return weight != 0; };
    const auto first = std::ranges::find_if(row, isUsed);
    if (first == row.end())
        return;
    const auto end = std::find_if(row.rbegin(), row.rend(), isUsed).base();
    StepRange& range = ranges_[output / panelWidth];
    range.first = std::min(range.first, int(first - row.begin()) / depth_);
    range.end = std::max(range.end, (int(end - row.begin()) + depth_ - 1) / depth_);
}

void PackedMatrix::quantise(int output, const std::vector<float>& row) {
    // AVX2 adds two products of a weight and an unsigned byte in 16 bits, which holds 128 * 255. Scaling so that no
    // pair of weights sums past 127 (128 once rounded) rules out saturation, for a third of a bit on typical weights.
    float largest = 0;
    for (std::size_t i = 0; i < row.size(); i += 2)
        largest = std::max({largest, std::abs(row[i]), std::abs(row[i + 1]), std::abs(row[i] + row[i + 1])});
    const float unit = std::max(largest, 1e-30F) / 127;
    const float perUnit = 1 / unit;

    int total = 0;
    std::int8_t* step = &bytes_[position(output, 0)];
    for (std::size_t i = 0; i < row.size(); i += int8Depth, step += int8Depth * panelWidth) {
        for (std::size_t j = 0; j < int8Depth; ++j) {
            const float units = row[i + j] * perUnit;
            const int rounded = int(units + std::copysign(0.5F, units));
            step[j] = std::int8_t(rounded);
            total += rounded;
        }
    }
    scales_[output] = unit;
    sums_[output] = unit * float(total);
}

MatrixView PackedMatrix::view() const noexcept {
    const void* weights = floats_.data();
    if (format_ == WeightFormat::float16)
        weights = halves_.data();
    if (format_ == WeightFormat::int8)
        weights = bytes_.data();
    return {format_, weights, inputs_, int(ranges_.size()), ranges_.data(), scales_.data(), sums_.data()};
}

} // namespace lull
