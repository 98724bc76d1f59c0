#include "Engine/Kernels/PackedMatrix.h"

#include <algorithm>
#include <array>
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
    const int run = format_ == WeightFormat::int8 ? int8Run : 1;
    const int runInputs = run * depth_;
    range.first = std::min(range.first, int(first - row.begin()) / runInputs * run);
    range.end = std::max(range.end, (int(end - row.begin()) + runInputs - 1) / runInputs * run);
}

void PackedMatrix::quantise(int output, const std::vector<float>& row) {
    // AVX2 adds the products of unsigned bytes with the first two weights of each step of a run in 16 bits, and those
    // with the last two likewise. That holds 128 * 255, so the weights of one sign in such a sum are scaled to a total
    // of 124 at most, which rounding can raise to 128. Overflow is then impossible, for about a bit of precision.
    float largest = 0;
    for (std::size_t start = 0; start < row.size(); start += std::size_t(int8Run) * int8Depth) {
        std::array<float, int8Depth> positive{};
        std::array<float, int8Depth> negative{};
        for (std::size_t step = 0; step < int8Run; ++step) {
            for (std::size_t j = 0; j < int8Depth; ++j) {
                const float weight = row[start + step * int8Depth + j];
                positive[j] += 0.5F * (std::abs(weight) + weight);
                negative[j] += 0.5F * (std::abs(weight) - weight);
            }
        }
        for (std::size_t j = 0; j < int8Depth; j += 2)
            largest = std::max({largest, positive[j] + positive[j + 1], negative[j] + negative[j + 1]});
    }
    const float unit = std::max(largest, 1e-30F) / 124;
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
