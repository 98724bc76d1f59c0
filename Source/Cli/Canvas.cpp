#include "Source/Cli/Canvas.h"

#include <algorithm>
#include <new>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_easy_font.h>
#include <stb_image_write.h>

namespace lull::cli {

Canvas::Canvas(int width, int height, Colour background)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width * height), background) {}

void Canvas::fill(int x, int y, int width, int height, Colour colour) {
    for (std::ptrdiff_t row = std::max(y, 0); row < std::min(y + height, height_); ++row)
        for (std::ptrdiff_t column = std::max(x, 0); column < std::min(x + width, width_); ++column)
            pixels_[static_cast<std::size_t>(row * width_ + column)] = colour;
}

void Canvas::write(int x, int y, double anchor, std::string text, Colour colour) {
    constexpr float scale = 2;
    constexpr std::size_t strokesPerLetter = 16;
    struct Corner {
        float x, y, z;
        std::uint32_t colour;
    };
    std::vector<std::array<Corner, 4>> strokes(text.size() * strokesPerLetter);
    strokes.resize(static_cast<std::size_t>(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                                                static_cast<int>(strokes.size() * sizeof strokes[0]))));
    x -= static_cast<int>(anchor * scale * stb_easy_font_width(text.data()));
    const auto scaled = [](float value) { return static_cast<int>(scale * value); };
    for (const auto& [first, second, opposite, fourth] : strokes)
        fill(x + scaled(first.x), y + scaled(first.y), scaled(opposite.x - first.x), scaled(opposite.y - first.y),
             colour);
}

std::string Canvas::png() const {
    std::string bytes;
    const auto append = [](void* target, void* more, int count) {
        static_cast<std::string*>(target)->append(static_cast<char*>(more), static_cast<std::size_t>(count));
    };
    if (stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 0) == 0)
        throw std::bad_alloc();
    return bytes;
}

} // namespace lull::cli
