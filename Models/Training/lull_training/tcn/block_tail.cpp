// All of a block after its matrix product, and its gradient, in one pass over each row: see block_tail.py.
// CHANNELS is defined on the command line, so that the compiler can unroll and vectorise every loop.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace {

constexpr int channels = CHANNELS;
constexpr int tapCount = 3;
using Row = std::array<float, channels>;

/// The layout of a block's `vectors` parameter.
struct Vectors {
    Row firstGain;
    Row firstOffset;
    std::array<Row, tapCount> taps;
    Row secondGain;
    Row secondOffset;
};

struct Call {
    int batch;
    int hops;
    int stride;
    int dilation;
    float epsilon;
    const Vectors* vectors;
    const float* slopes;
    const Row* mixed;
};

/// PReLU, then zero mean and unit variance. Returns the scale that it applied.
float standardise(const Row& __restrict input, float slope, float epsilon, Row& __restrict output) {
    float sum = 0;
    float squares = 0;
    for (int c = 0; c < channels; ++c) {
        const float value = std::max(input[c], 0.0F) + slope * std::min(input[c], 0.0F);
        output[c] = value;
        sum += value;
        squares += value * value;
    }
    const float mean = sum / channels;
    const float scale = 1 / std::sqrt(std::max(squares / channels - mean * mean, 0.0F) + epsilon);
    for (float& value : output)
        value = (value - mean) * scale;
    return scale;
}

/// Turns the gradient of standardise()'s output into that of its input, and returns that of the slope.
float standardiseBackward(const Row& __restrict input, float slope, const Row& __restrict output, float scale,
                          Row& __restrict gradient) {
    float sum = 0;
    float alongOutput = 0;
    for (int c = 0; c < channels; ++c) {
        sum += gradient[c];
        alongOutput += gradient[c] * output[c];
    }
    float slopeGradient = 0;
    for (int c = 0; c < channels; ++c) {
        const float activated = scale * (gradient[c] - (sum + output[c] * alongOutput) / channels);
        slopeGradient += activated * std::min(input[c], 0.0F);
        gradient[c] = activated * (input[c] > 0 ? 1 : slope);
    }
    return slopeGradient;
}

/// One example's first norm, kept while its taps are applied.
class Example {
public:
    explicit Example(const Call& call)
        : call_(call), standard_(call.hops), scales_(call.hops), normed_(call.hops + 2 * call.dilation) {}

    void start(const Row* mixed) {
        const Vectors& __restrict vectors = *call_.vectors;
        for (int hop = 0; hop < call_.hops; ++hop) {
            scales_[hop] = standardise(mixed[hop], call_.slopes[0], call_.epsilon, standard_[hop]);
            Row& __restrict normed = normed_[hop + 2 * call_.dilation];
            for (int c = 0; c < channels; ++c)
                normed[c] = standard_[hop][c] * vectors.firstGain[c] + vectors.firstOffset[c];
        }
    }

    [[nodiscard]] const Row& underTap(int hop, int tap) const { return normed_[hop + tap * call_.dilation]; }

    void convolve(int hop, Row& __restrict output) const {
        const auto& taps = call_.vectors->taps;
        for (int c = 0; c < channels; ++c)
            output[c] =
                taps[0][c] * underTap(hop, 0)[c] + taps[1][c] * underTap(hop, 1)[c] + taps[2][c] * underTap(hop, 2)[c];
    }

    /// Takes `gradient` from the first norm's output back to the matrix product.
    float normBackward(const Row& mixed, int hop, Row& __restrict gradient, Vectors& __restrict vectorGradients) const {
        for (int c = 0; c < channels; ++c) {
            vectorGradients.firstGain[c] += gradient[c] * standard_[hop][c];
            vectorGradients.firstOffset[c] += gradient[c];
            gradient[c] *= call_.vectors->firstGain[c];
        }
        return standardiseBackward(mixed, call_.slopes[0], standard_[hop], scales_[hop], gradient);
    }

private:
    const Call& call_;
    std::vector<Row> standard_;
    std::vector<float> scales_;
    std::vector<Row> normed_; ///< starts with the zeros of a fresh state
};

} // namespace

extern "C" void forward(const Call* call, const Row* __restrict skip, Row* __restrict output) {
    const Vectors& __restrict vectors = *call->vectors;
    Example example(*call);
    Row convolved;
    Row standard;
    for (int item = 0; item < call->batch; ++item) {
        example.start(call->mixed + item * call->hops);
        for (int hop = 0; hop < call->hops; hop += call->stride, ++skip, ++output) {
            example.convolve(hop, convolved);
            standardise(convolved, call->slopes[1], call->epsilon, standard);
            for (int c = 0; c < channels; ++c)
                (*output)[c] = (*skip)[c] + standard[c] * vectors.secondGain[c] + vectors.secondOffset[c];
        }
    }
}

extern "C" void backward(const Call* call, const Row* __restrict outputGradient, Row* __restrict mixedGradient,
                         Vectors* __restrict vectorGradients, float* __restrict slopeGradients) {
    const Vectors& __restrict vectors = *call->vectors;
    Example example(*call);
    Row convolved;
    Row standard;
    Row gradient;
    for (int item = 0; item < call->batch; ++item, mixedGradient += call->hops) {
        const Row* mixed = call->mixed + item * call->hops;
        example.start(mixed);
        std::fill_n(mixedGradient, call->hops, Row{});
        for (int hop = 0; hop < call->hops; hop += call->stride, ++outputGradient) {
            example.convolve(hop, convolved);
            const float scale = standardise(convolved, call->slopes[1], call->epsilon, standard);
            for (int c = 0; c < channels; ++c) {
                vectorGradients->secondGain[c] += (*outputGradient)[c] * standard[c];
                vectorGradients->secondOffset[c] += (*outputGradient)[c];
                gradient[c] = (*outputGradient)[c] * vectors.secondGain[c];
            }
            slopeGradients[1] += standardiseBackward(convolved, call->slopes[1], standard, scale, gradient);
            for (int tap = 0; tap < tapCount; ++tap) {
                const int source = hop - (tapCount - 1 - tap) * call->dilation;
                if (source < 0)
                    continue;
                const Row& __restrict normed = example.underTap(hop, tap);
                for (int c = 0; c < channels; ++c) {
                    vectorGradients->taps[tap][c] += gradient[c] * normed[c];
                    mixedGradient[source][c] += gradient[c] * vectors.taps[tap][c];
                }
            }
        }
        for (int hop = 0; hop < call->hops; ++hop)
            slopeGradients[0] += example.normBackward(mixed[hop], hop, mixedGradient[hop], *vectorGradients);
    }
}
