#pragma once

// Work on values laid out as [row][column], with the columns in the lanes of a vector. A sum over the rows then needs
// no shuffling, and one weight serves a whole vector.

#include "Engine/Kernels/MatrixKernels.h"

namespace lull::kernels {

template <typename Isa>
struct ColumnKernels {
    using Floats = typename Isa::Floats;
    static constexpr int lanes = int(Floats::size);
    /// The accumulators that fit in the registers beside their operands.
    static constexpr int accumulators = lanes == 16 ? 16 : 12;

    static Floats load(const float* source) noexcept { return Floats::load_aligned(source); }

    /// A rational fit that is within 2e-5 everywhere, never leaves 0 to 1, and costs less than an exponential.
    LULL_INLINE static Floats sigmoid(Floats value) noexcept {
        const Floats x = xsimd::max(xsimd::min(value, Floats(11.0F)), Floats(-11.0F));
        const Floats square = x * x;
        const auto cubic = [&](float a, float b, float c, float d) {
            const Floats linear = xsimd::fma(Floats(a), square, Floats(b));
            return xsimd::fma(xsimd::fma(linear, square, Floats(c)), square, Floats(d));
        };
        const Floats above = cubic(1.87989031e-8F, 3.82216623e-5F, 7.80248547e-3F, 0.249999841F);
        return xsimd::fma(above, x / cubic(2.52396599e-6F, 1.36496498e-3F, 0.114542628F, 1), Floats(0.5F));
    }

    template <int Outputs, int Vectors>
    LULL_INLINE static void tile(const ColumnMatrix& matrix, std::ptrdiff_t first, std::ptrdiff_t column,
                                 const float* input, const float* start, float* output) noexcept {
        const std::ptrdiff_t columns = matrix.columns;
        const auto place = [&](int i) { return (first + i / Vectors) * columns + column + i % Vectors * lanes; };
        Floats totals[Outputs * Vectors];
        LULL_UNROLL
        for (int i = 0; i < Outputs * Vectors; ++i)
            totals[i] = start != nullptr ? load(start + place(i)) : Floats(0.0F);

        const float* weights = matrix.weights + first;
        const float* const end = input + column + matrix.inputs * columns;
        for (input += column; input != end; input += columns, weights += matrix.outputs) {
            Floats values[Vectors];
            LULL_UNROLL
            for (int v = 0; v < Vectors; ++v)
                values[v] = load(input + v * lanes);
            LULL_UNROLL
            for (int i = 0; i < Outputs * Vectors; ++i)
                totals[i] = xsimd::fma(Floats(weights[i / Vectors]), values[i % Vectors], totals[i]);
        }
        LULL_UNROLL
        for (int i = 0; i < Outputs * Vectors; ++i)
            totals[i].store_aligned(output + place(i));
    }

    template <int Vectors>
    static void multiplyBy(const ColumnMatrix matrix, const float* input, const float* start, float* output) noexcept {
        constexpr int tall = accumulators / 2;
        // Two tall tiles make a multiple of the short one's height.
        const int inTallTiles = matrix.outputs / (2 * tall) * (2 * tall);
        for (int column = 0; column < matrix.columns; column += Vectors * lanes) {
            int first = 0;
            for (; first < inTallTiles; first += tall)
                tile<tall, Vectors>(matrix, first, column, input, start, output);
            for (; first < matrix.outputs; first += outputStep)
                tile<outputStep, Vectors>(matrix, first, column, input, start, output);
        }
    }

    static void multiply(const ColumnMatrix& matrix, const float* input, const float* start, float* output) noexcept {
        if constexpr (lanes == panelWidth)
            if (matrix.columns % (2 * lanes) != 0)
                return multiplyBy<1>(matrix, input, start, output);
        multiplyBy<2>(matrix, input, start, output);
    }

    static void normalise(const float* input, int rows, int columns, float* output) noexcept {
        const std::ptrdiff_t size = std::ptrdiff_t(rows) * columns;
        for (std::ptrdiff_t column = 0; column < columns; column += lanes) {
            Floats squares[outputStep] = {Floats(0.0F), Floats(0.0F), Floats(0.0F), Floats(0.0F)};
            for (std::ptrdiff_t i = column; i < size;) {
                LULL_UNROLL
                for (int chain = 0; chain < outputStep; ++chain, i += columns)
                    squares[chain] = xsimd::fma(load(input + i), load(input + i), squares[chain]);
            }
            const Floats mean = ((squares[0] + squares[1]) + (squares[2] + squares[3])) * Floats(1 / float(rows));
            const Floats scale = Floats(1.0F) / xsimd::sqrt(mean + Floats(rmsEpsilon));
            for (std::ptrdiff_t i = column; i < size; i += columns)
                (load(input + i) * scale).store_aligned(output + i);
        }
    }

    /// Takes several rows at once, so that no sum waits for its last step.
    template <typename Weight, int Columns>
    static void mixRows(const RowMixes mixes, const float* values, float* gates) noexcept {
        constexpr int vectors = Columns / lanes < 8 ? Columns / lanes : 8;
        constexpr int rows = 8 / vectors < outputStep ? 8 / vectors : outputStep;
        for (std::ptrdiff_t row = 0; row < mixes.rows; row += rows) {
            for (std::ptrdiff_t to = 0; to < Columns; to += vectors * lanes) {
                const Weight* weights = static_cast<const Weight*>(mixes.weights) + row * Columns * Columns + to;
                Floats totals[rows * vectors];
                LULL_UNROLL
                for (int i = 0; i < rows * vectors; ++i)
                    totals[i] = Floats(0.0F);
                for (std::ptrdiff_t from = 0; from < Columns; ++from) {
                    LULL_UNROLL
                    for (int i = 0; i < rows * vectors; ++i) {
                        const std::ptrdiff_t source = i / vectors * Columns + from;
                        const Floats weight =
                            FloatProduct<Isa, Weight>::load(weights + source * Columns + i % vectors * lanes);
                        totals[i] = xsimd::fma(Floats(values[row * Columns + source]), weight, totals[i]);
                    }
                }
                LULL_UNROLL
                for (int i = 0; i < rows * vectors; ++i) {
                    float* gate = gates + (row + i / vectors) * Columns + to + i % vectors * lanes;
                    (load(gate) * totals[i]).store_aligned(gate);
                }
            }
        }
    }

    template <typename Weight>
    static void mixAnyRows(const RowMixes& mixes, const float* values, float* gates) noexcept {
        if (mixes.columns == 16)
            mixRows<Weight, 16>(mixes, values, gates);
        else if (mixes.columns == 32)
            mixRows<Weight, 32>(mixes, values, gates);
        else
            mixRows<Weight, 64>(mixes, values, gates);
    }

    template <WeightFormat Narrowest>
    static void mixAndGate(const RowMixes& mixes, const float* values, float* gates) noexcept {
        if (mixes.format == WeightFormat::float32)
            mixAnyRows<float>(mixes, values, gates);
        else if constexpr (Narrowest != WeightFormat::float32)
            mixAnyRows<std::uint16_t>(mixes, values, gates);
    }

    static void gateMeans(const float* controls, std::size_t count, float* means, float* output) noexcept {
        for (std::size_t i = 0; i < count; i += lanes) {
            const Floats old = load(means + i);
            const Floats mean = xsimd::fma(sigmoid(load(controls + i)), load(controls + count + i) - old, old);
            const Floats gate = load(controls + 2 * count + i);
            mean.store_aligned(means + i);
            (mean * gate * sigmoid(gate)).store_aligned(output + i);
        }
    }

    static void silu(float* values, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; i += lanes) {
            const Floats value = load(values + i);
            (value * sigmoid(value)).store_aligned(values + i);
        }
    }
};

} // namespace lull::kernels
