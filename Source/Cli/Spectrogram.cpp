#include "Source/Cli/Spectrogram.h"

#include "Base/Text.h"
#include "Source/Cli/Canvas.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace lull::cli {

namespace {

constexpr std::size_t overlap = 4;
constexpr int plotWidth = 1100;
constexpr int left = 90;
constexpr int panelPitch = 400;
constexpr int floorDb = -110;
constexpr int ceilingDb = -10;
constexpr Colour ink{225, 225, 230};

/// Brightness rises all the way, so it reads in grey and to the colour-blind.
Colour colourOf(double decibels) {
    constexpr std::array<Colour, 6> stops{
        {{0, 0, 0}, {40, 20, 100}, {130, 35, 125}, {215, 70, 80}, {250, 160, 50}, {255, 250, 200}}};
    const double place = std::clamp((decibels - floorDb) / (ceilingDb - floorDb), 0.0, 0.9999) * (stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    Colour colour{};
    for (std::size_t i = 0; i < colour.size(); ++i)
        colour[i] =
            static_cast<std::uint8_t>(std::lerp(stops[below][i], stops[below + 1][i], place - std::floor(place)));
    return colour;
}

/// Calls `mark` with the share of the range and the label of each round value in it.
template <typename Mark>
void forEachTick(double range, int most, Mark mark) {
    const double decade = std::pow(10, std::floor(std::log10(range / most)));
    double step = decade;
    for (const int factor : {2, 5, 10})
        if (step * most < range)
            step = decade * factor;
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    for (int tick = 0; tick * step <= range; ++tick)
        mark(tick * step / range, fixed(tick * step, decimals));
}

} // namespace

void Spectrogram::add(std::span<const float> before, std::span<const float> after, int sampleRate, int channels) {
    if (sampleRate_ == 0)
        prepare(sampleRate, channels);
    const auto tame = [](float sample) { return std::isfinite(sample) ? std::clamp(sample, -1e6F, 1e6F) : 0; };
    for (std::size_t i = 0; i < before.size(); ++i)
        waiting_.push_back({tame(before[i]), tame(after[i])});
    frames_ += std::ssize(before) / channels;
    analyseWindows();
}

void Spectrogram::prepare(int sampleRate, int channels) {
    sampleRate_ = sampleRate;
    channels_ = static_cast<std::size_t>(channels);
    windowFrames_ = std::bit_ceil(static_cast<std::size_t>(sampleRate) / 50);
    fft_ = std::make_unique<RealFft>(static_cast<int>(windowFrames_));
    for (std::size_t i = 0; i < windowFrames_; ++i)
        window_.push_back(0.5F - 0.5F * std::cos(2 * std::numbers::pi_v<float> * float(i) / float(windowFrames_)));
    waiting_.resize(windowFrames_ / 2 * channels_); // centres the first window on the first sample
}

void Spectrogram::analyseWindows() {
    const std::size_t bins = windowFrames_ / 2;
    const float fullScale = static_cast<float>(bins * bins) / 4; // a full-scale sine, through the window
    std::vector<float> windowed(windowFrames_);
    std::vector<std::complex<float>> values(bins + 1);
    std::size_t start = 0;
    for (; start + windowFrames_ * channels_ <= waiting_.size(); start += windowFrames_ / overlap * channels_) {
        if (windowsDone_ == windowsPerColumn_ * 2 * plotWidth) {
            for (std::size_t i = 0; i < plotWidth; ++i) {
                Column merged = columns_[2 * i];
                const Column& next = columns_[2 * i + 1];
                for (const std::size_t panel : {0U, 1U})
                    std::ranges::transform(merged.power[panel], next.power[panel], merged.power[panel].begin(),
                                           std::plus());
                merged.count += next.count;
                columns_[i] = merged;
            }
            columns_.resize(plotWidth);
            windowsPerColumn_ *= 2;
        }
        if (windowsDone_++ % windowsPerColumn_ == 0)
            columns_.emplace_back();
        Column& column = columns_.back();
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            for (const std::size_t panel : {0U, 1U}) {
                for (std::size_t i = 0; i < windowFrames_; ++i)
                    windowed[i] = waiting_[start + i * channels_ + channel][panel] * window_[i];
                fft_->forward(windowed.data(), values.data());
                for (std::size_t row = 0; row < rows; ++row) {
                    const std::size_t first = row * bins / rows;
                    const std::size_t end = std::max((row + 1) * bins / rows, first + 1);
                    for (std::size_t bin = first; bin < end; ++bin)
                        column.power[panel][row] += std::norm(values[bin]) / (fullScale * float(end - first));
                }
            }
            ++column.count;
        }
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(start));
}

std::string Spectrogram::png(const std::string& secondTitle) {
    waiting_.resize(waiting_.size() + windowFrames_ / 2 * channels_);
    analyseWindows();

    constexpr int top = 40;
    Canvas canvas(left + plotWidth + 130, 2 * panelPitch + 20, {24, 24, 28});
    drawPanel(canvas, 0, top, "Before");
    drawPanel(canvas, 1, top + panelPitch, secondTitle);

    constexpr int keyLeft = left + plotWidth + 30;
    constexpr int keyHeight = panelPitch + rows;
    for (int y = 0; y < keyHeight; ++y)
        canvas.fill(keyLeft, top + y, 20, 1,
                    colourOf(std::lerp(ceilingDb, floorDb, static_cast<double>(y) / keyHeight)));
    for (int level = ceilingDb; level >= floorDb; level -= 20)
        canvas.write(keyLeft + 28,
                     top + keyHeight * (ceilingDb - level) / (ceilingDb - floorDb) - Canvas::textHeight / 2, 0,
                     std::to_string(level), ink);
    canvas.write(keyLeft, top - 28, 0, "dBFS", ink);
    return canvas.png();
}

void Spectrogram::drawPanel(Canvas& canvas, std::size_t panel, int top, const std::string& title) const {
    for (std::size_t x = 0; x < plotWidth; ++x) {
        const std::size_t first = x * columns_.size() / plotWidth;
        const std::size_t end = std::max((x + 1) * columns_.size() / plotWidth, first + 1);
        for (std::size_t row = 0; row < rows; ++row) {
            double power = 1e-30;
            double count = 0;
            for (std::size_t i = first; i < end; ++i) {
                power += columns_[i].power[panel][row];
                count += columns_[i].count;
            }
            canvas.fill(left + static_cast<int>(x), top + rows - 1 - static_cast<int>(row), 1, 1,
                        colourOf(10 * std::log10(power / count)));
        }
    }

    canvas.write(left + plotWidth / 2, top - 28, 0.5, title, ink);
    canvas.write(12, top - 28, 0, "Frequency (kHz)", ink);
    forEachTick(sampleRate_ / 2000.0, 8, [&](double share, const std::string& label) {
        const int y = top + static_cast<int>((1 - share) * (rows - 1));
        canvas.fill(left - 6, y, 6, 1, ink);
        canvas.write(left - 10, y - Canvas::textHeight / 2, 1, label, ink);
    });
    const double seconds = static_cast<double>(std::max<std::int64_t>(frames_, 1)) / sampleRate_;
    const bool inMinutes = seconds > 300;
    forEachTick(inMinutes ? seconds / 60 : seconds, 12, [&](double share, const std::string& label) {
        const int x = left + static_cast<int>(share * (plotWidth - 1));
        canvas.fill(x, top + rows, 1, 6, ink);
        canvas.write(x, top + rows + 10, 0.5, label, ink);
    });
    canvas.write(left + plotWidth, top + rows + 32, 1, inMinutes ? "Time (min)" : "Time (s)", ink);
}

} // namespace lull::cli
