#include "Models/Interpreter/Operators.h"

#include "Models/ModelError.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace lull::operators {
namespace {

using espresso::Convolution;
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ConstMap = Eigen::Map<const Matrix>;

void requireShape(bool fits) {
    if (!fits)
        throw ModelError("its input has the wrong shape");
}

Tensor withWidth(const Tensor& like, int width) {
    std::vector<int> shape = like.shape;
    shape.back() = width;
    return Tensor(shape);
}

/// For one group of `channels` planes of `wide`, visits every pairing of a tap with a position in `narrow`. A
/// convolution gathers from `wide` this way, and a transposed one scatters to it.
template <typename Visit>
void forEachTap(const Convolution& layer, const Tensor& wide, const Tensor& narrow, int firstChannel, int channels,
                Visit visit) {
    for (int tap = 0; tap < channels * layer.height * layer.width; ++tap) {
        const int channel = firstChannel + tap / (layer.height * layer.width);
        const int down = tap / layer.width % layer.height - layer.padding.top;
        const int across = tap % layer.width * layer.dilation - layer.padding.left;
        for (int y = std::max(0, -down); y < std::min(narrow.height(), wide.height() - down); ++y)
            for (int x = 0; x < narrow.width(); ++x)
                if (const int column = x * layer.stride + across; column >= 0 && column < wide.width())
                    visit(tap, y * narrow.width() + x, wide.index(channel, y + down, column));
    }
}

Tensor emptyOutput(const Convolution& layer, const Tensor& input) {
    const int reach = (layer.width - 1) * layer.dilation + 1;
    const int vertical = layer.padding.top + layer.padding.bottom;
    const int horizontal = layer.padding.left + layer.padding.right;
    requireShape(input.channels() == layer.inputs && (layer.transposed || input.width() + horizontal >= reach));
    const int height = input.height() + (layer.transposed ? 1 : -1) * (layer.height - 1 - vertical);
    const int width = layer.transposed ? (input.width() - 1) * layer.stride + reach - horizontal
                                       : (input.width() + horizontal - reach) / layer.stride + 1;
    requireShape(height > 0 && width > 0);
    return Tensor({layer.outputs, height, width});
}

} // namespace

Tensor convolve(const Convolution& layer, const Tensor& input, std::span<const float> weights,
                std::span<const float> bias) {
    Tensor output = emptyOutput(layer, input);
    const int inputs = layer.inputs / layer.groups;
    const int outputs = layer.outputs / layer.groups;
    const int taps = layer.height * layer.width;
    const int positions = output.height() * output.width();

    Matrix patches;
    for (int group = 0; group < layer.groups; ++group) {
        const float* groupWeights = &weights[std::size_t(group) * inputs * outputs * taps];
        if (layer.transposed) {
            patches =
                ConstMap(groupWeights, inputs, outputs * taps).transpose() *
                ConstMap(&input.values[input.index(group * inputs, 0, 0)], inputs, input.height() * input.width());
            forEachTap(layer, output, input, group * outputs, outputs,
                       [&](int tap, int position, std::size_t at) { output.values[at] += patches(tap, position); });
        } else {
            patches.setZero(inputs * taps, positions);
            forEachTap(layer, input, output, group * inputs, inputs,
                       [&](int tap, int position, std::size_t at) { patches(tap, position) = input.values[at]; });
            Eigen::Map<Matrix>(&output.values[output.index(group * outputs, 0, 0)], outputs, positions).noalias() =
                ConstMap(groupWeights, outputs, inputs * taps) * patches;
        }
    }

    for (std::size_t i = 0; i < output.values.size(); ++i) {
        const float value = output.values[i] + (bias.empty() ? 0 : bias[i / positions]);
        output.values[i] = layer.rectified ? std::max(value, 0.0F) : value;
    }
    return output;
}

Tensor normalise(Tensor input, std::span<const float> gain, std::span<const float> offset, float epsilon) {
    const auto width = std::size_t(input.width());
    requireShape(gain.size() == width && offset.size() == width);
    for (std::size_t start = 0; start < input.values.size(); start += width) {
        const std::span row(&input.values[start], width);
        const double mean = std::accumulate(row.begin(), row.end(), 0.0) / double(width);
        double variance = 0;
        for (const float value : row)
            variance += (value - mean) * (value - mean) / double(width);
        const double scale = 1 / std::sqrt(variance + epsilon);
        for (std::size_t i = 0; i < width; ++i)
            row[i] = float((row[i] - mean) * scale * gain[i] + offset[i]);
    }
    return input;
}

Tensor transpose(const espresso::Transpose& layer, const Tensor& input) {
    std::vector<int> shape;
    for (std::size_t code = input.shape.size(); code-- > 0;)
        shape.push_back(input.size(layer.sources.at(code)));
    Tensor output(shape);
    requireShape(output.values.size() == input.values.size());

    const std::array<std::size_t, 3> strides{1, input.index(0, 1, 0), input.index(1, 0, 0)};
    const auto stride = [&](std::size_t code) { return strides.at(layer.sources.at(code)); };
    auto written = output.values.begin();
    for (int channel = 0; channel < output.channels(); ++channel)
        for (int y = 0; y < output.height(); ++y)
            for (int x = 0; x < output.width(); ++x)
                *written++ = input.values[channel * stride(2) + y * stride(1) + x * stride(0)];
    return output;
}

Tensor insertAxis(Tensor input, int position) {
    requireShape(input.shape.size() < 3 && position - 1 <= std::ssize(input.shape));
    input.shape.insert(input.shape.begin() + position - 1, 1);
    return input;
}

Tensor removeAxis(Tensor input, int position) {
    requireShape(input.shape.size() > 1 && position <= std::ssize(input.shape) && input.shape[position - 1] == 1);
    input.shape.erase(input.shape.begin() + position - 1);
    return input;
}

Tensor combine(Tensor first, const Tensor& second, float (*operation)(float, float)) {
    requireShape(first.shape == second.shape);
    std::ranges::transform(first.values, second.values, first.values.begin(), operation);
    return first;
}

Tensor concatenate(const Tensor& first, const Tensor& second) {
    requireShape(first.channels() == second.channels() && first.height() == second.height());
    Tensor output = withWidth(second, first.width() + second.width());
    float* written = output.values.data();
    for (int row = 0; row < output.channels() * output.height(); ++row)
        for (const Tensor* part : {&first, &second})
            written = std::copy_n(&part->values[std::size_t(row) * part->width()], part->width(), written);
    return output;
}

Tensor columns(const Tensor& input, int start, int end) {
    requireShape(start >= 0 && start < end && end <= input.width());
    Tensor output = withWidth(input, end - start);
    float* written = output.values.data();
    for (int row = 0; row < output.channels() * output.height(); ++row)
        written = std::copy_n(&input.values[std::size_t(row) * input.width() + start], end - start, written);
    return output;
}

} // namespace lull::operators
