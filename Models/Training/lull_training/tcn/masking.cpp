// The encoder's output times masks that are interpolated between every few hops, and its gradient: see masking.py.
// CHANNELS is defined on the command line.

#include <array>

namespace {

constexpr int channels = CHANNELS;
using Row = std::array<float, channels>;

struct Sizes {
    int batch;
    int hops;
    int masks;
    int outputHops;
    int stride;
    int lookAhead;
};

/// Visits the index of each output row, of its encoded row and of the mask before it, and the next mask's share.
template <typename Visit>
void forEachHop(const Sizes& sizes, Visit visit) {
    for (long example = 0; example < sizes.batch; ++example)
        for (int hop = 0; hop < sizes.outputHops; ++hop) {
            const int position = hop + sizes.lookAhead;
            visit(example * sizes.outputHops + hop, example * sizes.hops + hop,
                  example * sizes.masks + position / sizes.stride,
                  float(position % sizes.stride) / float(sizes.stride));
        }
}

} // namespace

extern "C" void forward(const Sizes* sizes, const Row* encoded, const Row* masks, Row* output) {
    forEachHop(*sizes, [=](long at, long hop, long mask, float share) {
        Row& __restrict row = output[at];
        for (int c = 0; c < channels; ++c)
            row[c] = encoded[hop][c] * ((1 - share) * masks[mask][c] + share * masks[mask + 1][c]);
    });
}

extern "C" void masksBackward(const Sizes* sizes, const Row* encoded, const Row* gradient, Row* masksGradient) {
    forEachHop(*sizes, [=](long at, long hop, long mask, float share) {
        Row& __restrict before = masksGradient[mask];
        Row& __restrict after = masksGradient[mask + 1];
        for (int c = 0; c < channels; ++c) {
            const float product = gradient[at][c] * encoded[hop][c];
            before[c] += (1 - share) * product;
            after[c] += share * product;
        }
    });
}

extern "C" void encodedBackward(const Sizes* sizes, const Row* masks, const Row* gradient, Row* encodedGradient) {
    forEachHop(*sizes, [=](long at, long hop, long mask, float share) {
        Row& __restrict row = encodedGradient[hop];
        for (int c = 0; c < channels; ++c)
            row[c] = gradient[at][c] * ((1 - share) * masks[mask][c] + share * masks[mask + 1][c]);
    });
}
