#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lull::cli {

using Colour = std::array<std::uint8_t, 3>;

/// Pixels to draw on, with the origin at the top left.
class Canvas {
public:
    static constexpr int textHeight = 14;

    Canvas(int width, int height, Colour background);

    void fill(int x, int y, int width, int height, Colour colour);
    /// ASCII only. `anchor` is 0 for text that starts at x, 0.5 for centred text, and 1 for text that ends there.
    void write(int x, int y, double anchor, std::string text, Colour colour);

    [[nodiscard]] std::string png() const;

private:
    int width_;
    int height_;
    std::vector<Colour> pixels_;
};

} // namespace lull::cli
