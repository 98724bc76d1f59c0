#pragma once

// Element-wise work on rows, written once over an instruction set's primitives (`Isa`). Each Isa type is private to
// the file that is compiled for it, which makes everything instantiated from here private too.

#include "Engine/Kernels/Kernel.h"

#include <xsimd/xsimd.hpp>

namespace lull::kernels {

template <typename Isa>
struct RowKernels {
    using Floats = typename Isa::Floats;
    static constexpr int lanes = int(Floats::size);

    static Floats load(const float* source) noexcept { return Floats::load_aligned(source); }

    /// Takes the slope less one, which makes it two instructions.
    static Floats prelu(Floats value, Floats slope) noexcept {
        return xsimd::fma(xsimd::min(value, Floats(0.0F)), slope, value);
    }

    /// A norm's statistics, as the map x -> x * scale + shift.
    struct Standardiser {
        Floats scale;
        Floats shift;

        Floats operator()(Floats value, const NormView& norm, int channel) const noexcept {
            return xsimd::fma(xsimd::fma(value, scale, shift), load(norm.gain + channel), load(norm.offset + channel));
        }
    };

    /// Calls `valueAt` once for each vector of a row, and takes the statistics of what it returns. Padding is zero,
    /// so it adds nothing to either sum.
    template <typename ValueAt>
    static Standardiser measure(RowShape shape, float epsilon, ValueAt valueAt) noexcept {
        // One accumulator would make every vector wait for the previous one's addition.
        constexpr int chains = panelWidth / lanes;
        Floats sums[chains];
        Floats squares[chains];
        for (int chain = 0; chain < chains; ++chain)
            sums[chain] = squares[chain] = Floats(0.0F);
        for (int channel = 0; channel < shape.width; channel += panelWidth) {
            for (int chain = 0; chain < chains; ++chain) {
                const Floats value = valueAt(channel + chain * lanes);
                sums[chain] += value;
                squares[chain] = xsimd::fma(value, value, squares[chain]);
            }
        }
        for (int chain = 1; chain < chains; ++chain) {
            sums[0] += sums[chain];
            squares[0] += squares[chain];
        }
        const float share = 1.0F / float(shape.channels);
        const float mean = Isa::sum(sums[0]) * share;
        const float variance = Isa::sum(squares[0]) * share - mean * mean;
        const Floats scale = Floats(1.0F) / xsimd::sqrt(Floats((variance > 0 ? variance : 0) + epsilon));
        return {scale, scale * Floats(-mean)};
    }

    static void normalise(const NormView& norm, RowShape shape, const float* input, float* output) noexcept {
        const Standardiser standardise = measure(shape, norm.epsilon, [=](int c) { return load(input + c); });
        for (int c = 0; c < shape.width; c += lanes)
            standardise(load(input + c), norm, c).store_aligned(output + c);
    }

    static void finishBlock(const BlockView& sharedBlock, const BlockRow& sharedRow) noexcept {
        // Vector stores may alias anything, so the loops would reload these fields if they were not local.
        const BlockView block = sharedBlock;
        const BlockRow row = sharedRow;
        const int width = block.shape.width;

        const Floats firstSlope(block.firstSlope - 1);
        const Standardiser first = measure(block.shape, block.firstNorm.epsilon, [=](int c) {
            const Floats value = prelu(load(row.mixed + c), firstSlope);
            value.store_aligned(row.mixed + c);
            return value;
        });

        if (row.output == nullptr) {
            for (int c = 0; row.oldest != nullptr && c < width; c += lanes)
                first(load(row.mixed + c), block.firstNorm, c).store_aligned(row.oldest + c);
            for (int c = 0; row.skip != nullptr && c < width; c += lanes)
                load(row.input + c).store_aligned(row.skip + c);
            return;
        }

        const Floats secondSlope(block.secondSlope - 1);
        const Standardiser second = measure(block.shape, block.secondNorm.epsilon, [=](int c) {
            const Floats newest = first(load(row.mixed + c), block.firstNorm, c);
            Floats value = newest * load(block.taps + 2 * width + c);
            if (row.oldest != nullptr) {
                value = xsimd::fma(load(row.middle + c), load(block.taps + width + c), value);
                value = xsimd::fma(load(row.oldest + c), load(block.taps + c), value);
                newest.store_aligned(row.oldest + c);
            }
            value = prelu(value, secondSlope);
            value.store_aligned(row.mixed + c);
            return value;
        });

        for (int c = 0; c < width; c += lanes) {
            Floats skipped = load(row.input + c);
            if (row.skip != nullptr) {
                const Floats waiting = load(row.skip + c);
                skipped.store_aligned(row.skip + c);
                skipped = waiting;
            }
            (skipped + second(load(row.mixed + c), block.secondNorm, c)).store_aligned(row.output + c);
        }
    }

    static void rectify(float* values, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; i += lanes)
            xsimd::max(load(values + i), Floats(0.0F)).store_aligned(values + i);
    }

    static void sigmoid(float* values, std::size_t count) noexcept {
        const Floats one(1.0F);
        const Floats limit(60.0F); // keeps the exponential finite and normal
        for (std::size_t i = 0; i < count; i += lanes) {
            const Floats logit = xsimd::max(xsimd::min(load(values + i), limit), -limit);
            (one / (one + xsimd::exp(-logit))).store_aligned(values + i);
        }
    }

    static void exponential(float* values, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; i += lanes)
            xsimd::exp(load(values + i)).store_aligned(values + i);
    }

    static void logarithm(float* values, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; i += lanes)
            xsimd::log(load(values + i)).store_aligned(values + i);
    }

    static void filter(const FilterStep* steps, std::size_t count, int taps, const float* input,
                       float* output) noexcept {
        for (std::size_t i = 0; i < count; ++i) {
            const float* samples = input + steps[i].firstSample;
            Floats total(0.0F);
            for (int tap = 0; tap < taps; tap += lanes)
                total = xsimd::fma(Floats::load_unaligned(samples + tap), load(steps[i].coefficients + tap), total);
            output[i] = Isa::sum(total);
        }
    }
};

} // namespace lull::kernels
