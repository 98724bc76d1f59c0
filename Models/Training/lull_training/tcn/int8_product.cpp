// A square matrix product and its two gradients in 8 bits: see int8_product.py. CHANNELS, a multiple of 64, is defined
// on the command line. Without AVX-512 VNNI this file is empty.

#ifdef __AVX512VNNI__

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <immintrin.h>
#include <memory>

namespace {

constexpr int channels = CHANNELS;
constexpr int lanes = 16;
constexpr int tileRows = 4;
constexpr int tileVectors = 4;
/// Rows that are rounded and multiplied while they are in the cache.
constexpr int chunkRows = 128;
/// The instruction takes one side unsigned, so that side has this added, and the sums have it taken out again.
constexpr int offset = 128;
constexpr std::uint32_t quadOffset = 0x80808080U;

using Row = std::array<float, channels>;
using ByteRow = std::array<std::int8_t, channels>;
/// Each word holds four consecutive terms of one sum. The spare words spread the rows over the cache's sets.
using QuadRow = std::array<std::uint32_t, channels + lanes>;

struct Operand {
    alignas(64) std::array<QuadRow, std::max(channels, chunkRows) / 4> quads;
    Row scales;
};

float scaleFor(float peak) {
    return peak / 127 + 1e-30F;
}

/// Returns the row's scale.
float roundRow(const Row& __restrict row, ByteRow& __restrict bytes) {
    float peak = 0;
    for (const float value : row)
        peak = std::max(peak, std::abs(value));
    const __m512 inverse = _mm512_set1_ps(1 / scaleFor(peak));
    for (int c = 0; c < channels; c += lanes)
        _mm512_mask_cvtsepi32_storeu_epi8(&bytes[c], 0xFFFF, _mm512_cvtps_epi32(_mm512_loadu_ps(&row[c]) * inverse));
    return scaleFor(peak);
}

/// Puts one row's numbers, each from -127 to 127, into their byte of the quads.
void insert(__m512i numbers, int row, int column, std::uint32_t added, Operand& result) {
    std::uint32_t* quads = &result.quads[row / 4][column];
    const __m512i earlier = row % 4 == 0 ? _mm512_set1_epi32(int(added)) : _mm512_loadu_si512(quads);
    _mm512_storeu_si512(quads, earlier ^ _mm512_slli_epi32(numbers & _mm512_set1_epi32(0xFF), row % 4 * 8));
}

/// Rounds weighted rows with one scale a column, for sums that run down the columns.
void roundColumns(int count, const Row* rows, const float* weights, std::uint32_t added, Operand& __restrict result) {
    Row inverse{};
    for (int row = 0; row < count; ++row)
        for (int c = 0; c < channels; c += lanes)
            _mm512_storeu_ps(&inverse[c], _mm512_max_ps(_mm512_abs_ps(_mm512_loadu_ps(&rows[row][c]) * weights[row]),
                                                        _mm512_loadu_ps(&inverse[c])));
    for (int c = 0; c < channels; ++c) {
        result.scales[c] = scaleFor(inverse[c]);
        inverse[c] = 1 / result.scales[c];
    }
    for (int row = 0; row < count; ++row)
        for (int c = 0; c < channels; c += lanes)
            insert(_mm512_cvtps_epi32(_mm512_loadu_ps(&rows[row][c]) * weights[row] * _mm512_loadu_ps(&inverse[c])),
                   row, c, added, result);
}

__m512i load(const std::uint32_t& first) {
    return _mm512_loadu_si512(&first);
}

/// The left side of a product: unsigned quads, with one scale a row. It has a whole number of tiles.
struct Left {
    const std::uint32_t* quads;
    int rowStride;
    int quadStride;
    const float* scales;
    int rows;
};

template <bool accumulate>
void multiply(const Left& left, const Operand& right, int quads, Row* output) {
    for (int column = 0; column < channels; column += tileVectors * lanes) {
        __m512i start[tileVectors];
        for (int v = 0; v < tileVectors; ++v) {
            __m512i sum = _mm512_setzero_si512();
            for (int quad = 0; quad < quads; ++quad)
                sum = _mm512_dpbusd_epi32(sum, _mm512_set1_epi8(1), load(right.quads[quad][column + v * lanes]));
            start[v] = _mm512_mullo_epi32(sum, _mm512_set1_epi32(-offset));
        }
        for (int row = 0; row < left.rows; row += tileRows) {
            __m512i sums[tileRows * tileVectors];
#pragma GCC unroll 16
            for (int i = 0; i < tileRows * tileVectors; ++i)
                sums[i] = start[i % tileVectors];
#pragma GCC unroll 1
            for (int quad = 0; quad < quads; ++quad) {
#pragma GCC unroll 16
                for (int i = 0; i < tileRows * tileVectors; ++i) {
                    const auto terms = left.quads[(row + i / tileVectors) * left.rowStride + quad * left.quadStride];
                    // GCC 12 copies each sum to another register and back around the intrinsic.
                    __asm__("vpdpbusd %2, %1, %0"
                            : "+v"(sums[i])
                            : "v"(_mm512_set1_epi32(int(terms))),
                              "v"(load(right.quads[quad][column + i % tileVectors * lanes])));
                }
            }
#pragma GCC unroll 16
            for (int i = 0; i < tileRows * tileVectors; ++i) {
                const int r = row + i / tileVectors;
                const int c = column + i % tileVectors * lanes;
                if (r >= left.rows)
                    continue;
                const __m512 value = _mm512_cvtepi32_ps(sums[i]) * _mm512_loadu_ps(&right.scales[c]) * left.scales[r];
                _mm512_storeu_ps(&output[r][c], accumulate ? value + _mm512_loadu_ps(&output[r][c]) : value);
            }
        }
    }
}

struct Workspace {
    Operand matrix;
    Operand inputs;
    Operand gradients;
    alignas(64) std::array<std::array<std::uint32_t, channels / 4>, chunkRows> unsignedRows;
    std::array<ByteRow, chunkRows> bytes;
    std::array<float, chunkRows> scales;

    /// Multiplies up to a chunk of rows by `matrix`, and leaves them rounded in `rounded` and `rowScales`.
    void apply(int count, const Row* rows, ByteRow* rounded, float* rowScales, Row* output) {
        for (int row = 0; row < count; ++row) {
            rowScales[row] = roundRow(rows[row], rounded[row]);
            std::memcpy(unsignedRows[row].data(), rounded[row].data(), channels);
            for (std::uint32_t& quad : unsignedRows[row])
                quad ^= quadOffset;
        }
        multiply<false>({unsignedRows[0].data(), channels / 4, 1, rowScales, count}, matrix, channels / 4, output);
    }
};

} // namespace

extern "C" void forward(int count, const Row* rows, const Row* matrix, ByteRow* rounded, float* scales, Row* output) {
    const auto work = std::make_unique<Workspace>();
    for (int c = 0; c < channels; ++c) {
        work->matrix.scales[c] = roundRow(matrix[c], work->bytes[0]);
        for (int quad = 0; quad < channels / 4; ++quad)
            std::memcpy(&work->matrix.quads[quad][c], &work->bytes[0][4 * quad], 4);
    }
    for (int first = 0; first < count; first += chunkRows)
        work->apply(std::min(chunkRows, count - first), rows + first, rounded + first, scales + first, output + first);
}

extern "C" void backward(int count, const Row* gradient, const Row* matrix, const ByteRow* rounded, const float* scales,
                         Row* rowsGradient, Row* matrixGradient) {
    const auto work = std::make_unique<Workspace>();
    work->inputs.scales.fill(1);
    roundColumns(channels, matrix, work->inputs.scales.data(), 0, work->matrix);
    for (int first = 0; first < count; first += chunkRows) {
        const int rows = std::min(chunkRows, count - first);
        work->apply(rows, gradient + first, work->bytes.data(), work->scales.data(), rowsGradient + first);

        // The matrix's gradient sums over rows, so the inputs' scales, which differ by row, move to the other side.
        roundColumns(rows, gradient + first, scales + first, quadOffset, work->gradients);
        for (int row = 0; row < rows; ++row)
            for (int c = 0; c < channels; c += lanes)
                insert(_mm512_cvtepi8_epi32(_mm_loadu_epi8(&rounded[first + row][c])), row, c, 0, work->inputs);
        const Left left{work->gradients.quads[0].data(), 1, channels + lanes, work->gradients.scales.data(), channels};
        multiply<true>(left, work->inputs, (rows + 3) / 4, matrixGradient);
    }
}

#endif
