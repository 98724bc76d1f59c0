#pragma once

#include <functional>
#include <numeric>
#include <vector>

namespace lull {

/// Row-major floats of up to three axes: channels, height and width, or the last ones of those.
struct Tensor {
    Tensor() = default;
    /// Filled with zeros.
    explicit Tensor(std::vector<int> sizes)
        : shape(std::move(sizes)),
          values(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies())) {}

    /// The size along an axis code, which counts from the innermost axis.
    [[nodiscard]] int size(int code) const noexcept { return code < std::ssize(shape) ? shape.rbegin()[code] : 1; }
    [[nodiscard]] int width() const noexcept { return size(0); }
    [[nodiscard]] int height() const noexcept { return size(1); }
    [[nodiscard]] int channels() const noexcept { return size(2); }

    [[nodiscard]] std::size_t index(int channel, int y, int x) const noexcept {
        return (std::size_t(channel) * height() + y) * width() + x;
    }

    std::vector<int> shape;
    std::vector<float> values;
};

} // namespace lull
