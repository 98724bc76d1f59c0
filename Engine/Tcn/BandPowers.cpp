#include "Engine/Tcn/BandPowers.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lull {
namespace {

constexpr int complexWidth = 2 * panelWidth;

/// exp(-2 pi i * row * column / period), as complex rows.
std::vector<float> unitRoots(int rows, int columns, int period) {
    std::vector<float> result(std::size_t(2) * rows * columns);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const double angle = -2 * std::numbers::pi * row * column / period;
            result[2 * row * columns + column] = float(std::cos(angle));
            result[(2 * row + 1) * columns + column] = float(std::sin(angle));
        }
    }
    return result;
}

/// The DFT of one complex row, as a real matrix.
StoredWeights rowTransform() {
    const std::vector<float> roots = unitRoots(panelWidth, panelWidth, panelWidth);
    std::vector<float> matrix(std::size_t(complexWidth) * complexWidth);
    for (std::size_t output = 0; output < panelWidth; ++output) {
        float* toReal = &matrix[output * complexWidth];
        float* toImaginary = &matrix[(output + panelWidth) * complexWidth];
        for (std::size_t input = 0; input < panelWidth; ++input) {
            toReal[input] = toImaginary[input + panelWidth] = roots[output * complexWidth + input];
            toImaginary[input] = roots[output * complexWidth + panelWidth + input];
            toReal[input + panelWidth] = -toImaginary[input];
        }
    }
    return {matrix, {}};
}

/// 1 at the band's centre, and 0 from its neighbours' on. The outermost bands stay at 1 beyond their centres.
double triangle(const std::vector<float>& centres, std::size_t band, double hertz) {
    const double offset = hertz - centres[band];
    if (offset < 0 ? band == 0 : band + 1 == centres.size())
        return 1;
    return std::max(0.0, 1 - offset / (centres[offset < 0 ? band - 1 : band + 1] - centres[band]));
}

/// Each band's weights, for bins in the order in which the transform leaves them.
StoredWeights bandWeights(const BandLevelsSpec& spec, int sampleRate, int rows, int keptRows) {
    const std::size_t width = std::size_t(keptRows) * panelWidth;
    std::vector<float> matrix(spec.centres.size() * width);
    for (std::size_t band = 0; band < spec.centres.size(); ++band) {
        const auto weight = [&](int bin) {
            return triangle(spec.centres, band, double(bin) * sampleRate / spec.window);
        };
        double total = 1e-30;
        for (int bin = 0; bin <= spec.window / 2; ++bin)
            total += weight(bin);
        for (int bin = 0; bin <= spec.window / 2; ++bin) {
            const int kept = bin % rows < keptRows ? bin : spec.window - bin;
            matrix[band * width + std::size_t(kept % rows) * panelWidth + kept / rows] = float(weight(bin) / total);
        }
    }
    return {matrix, {}};
}

} // namespace

BandPowers::BandPowers(const BandLevelsSpec& spec, int sampleRate, const Kernel& kernel)
    : kernel_(kernel), rows_(spec.window / panelWidth), keptRows_(rows_ / 2 + 1), window_(spec.window),
      columnTransform_(unitRoots(keptRows_, rows_, rows_)), twiddles_(unitRoots(keptRows_, panelWidth, spec.window)),
      rowTransform_(rowTransform(), complexWidth, complexWidth, WeightFormat::float32),
      bands_(bandWeights(spec, sampleRate, rows_, keptRows_), int(spec.centres.size()), keptRows_ * panelWidth,
             WeightFormat::float32),
      frame_(window_.size()), columns_(twiddles_.size()), bins_(twiddles_.size()), powers_(twiddles_.size() / 2),
      result_(paddedWidth(int(spec.centres.size()))) {
    for (int i = 0; i < spec.window; ++i)
        window_[i] =
            float((0.5 - 0.5 * std::cos(2 * std::numbers::pi * i / spec.window)) / std::sqrt(0.375 * spec.window));
}

const float* BandPowers::measure(const float* end) noexcept {
    std::transform(window_.begin(), window_.end(), end - window_.size(), frame_.begin(), std::multiplies());
    // The frame already lies as one panel of weights does.
    const StepRange allRows{0, rows_};
    const MatrixView frame{WeightFormat::float32, frame_.data(), rows_, 1, &allRows, nullptr, nullptr};
    kernel_.multiply(frame, columnTransform_.data(), 2 * keptRows_, columns_.data(), {});

    for (std::size_t start = 0; start < columns_.size(); start += complexWidth) {
        float* real = &columns_[start];
        const float* twiddle = &twiddles_[start];
        for (int i = 0; i < panelWidth; ++i) {
            const float imaginary = real[i + panelWidth];
            real[i + panelWidth] = real[i] * twiddle[i + panelWidth] + imaginary * twiddle[i];
            real[i] = real[i] * twiddle[i] - imaginary * twiddle[i + panelWidth];
        }
    }
    kernel_.multiply(rowTransform_.view(), columns_.data(), keptRows_, bins_.data(), {});

    for (std::size_t start = 0; start < powers_.size(); start += panelWidth) {
        const float* real = &bins_[2 * start];
        for (std::size_t i = 0; i < panelWidth; ++i)
            powers_[start + i] = real[i] * real[i] + real[i + panelWidth] * real[i + panelWidth];
    }
    kernel_.multiply(bands_.view(), powers_.data(), 1, result_.data(), {});
    return result_.data();
}

} // namespace lull
