#pragma once

#include "Engine/Dsp/RealFft.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lull::cli {

class Canvas;

/// A picture of a recording before and after. It takes any length in the same memory, by merging its columns in pairs
/// whenever there are too many.
class Spectrogram {
public:
    void add(std::span<const float> before, std::span<const float> after, int sampleRate, int channels);

    /// Call once, after the last add().
    [[nodiscard]] std::string png(const std::string& secondTitle);

private:
    static constexpr int rows = 320;

    struct Column {
        /// Summed over windows and channels, for before and after.
        std::array<std::array<float, rows>, 2> power{};
        float count = 0;
    };

    void prepare(int sampleRate, int channels);
    void analyseWindows();
    void drawPanel(Canvas& canvas, std::size_t panel, int top, const std::string& title) const;

    int sampleRate_ = 0;
    std::size_t channels_ = 0;
    std::size_t windowFrames_ = 0;
    std::int64_t frames_ = 0;
    std::int64_t windowsDone_ = 0;
    std::int64_t windowsPerColumn_ = 1;
    std::vector<std::array<float, 2>> waiting_; ///< before and after
    std::vector<float> window_;
    std::unique_ptr<RealFft> fft_;
    std::vector<Column> columns_;
};

} // namespace lull::cli
