#include "Plugin/Editor/Spectrogram.h"

#include "Plugin/Editor/Theme.h"

namespace lull::plugin {
namespace {

constexpr int slicesShown = 5 * Slice::perSecond;
constexpr float floorDb = -78.0F;
constexpr float ceilingDb = -12.0F;

using Rgb = std::array<float, 3>;

Rgb rgb(juce::Colour colour) {
    return {colour.getFloatRed() * 255, colour.getFloatGreen() * 255, colour.getFloatBlue() * 255};
}

Rgb mix(const Rgb& from, const Rgb& to, float amount) {
    return {from[0] + amount * (to[0] - from[0]), from[1] + amount * (to[1] - from[1]),
            from[2] + amount * (to[2] - from[2])};
}

float ramp(float value, float low, float high) {
    return std::clamp((value - low) / (high - low), 0.0F, 1.0F);
}

/// The stronger part gives the hue and the brightness. Loud voice goes on to white, so it differs in lightness too.
Rgb shade(float keptDb, float removedDb) {
    static const Rgb dark = rgb(colours::well);
    static const Rgb voice = rgb(colours::voice);
    static const Rgb deepVoice = rgb(colours::voice.withSaturation(0.9F).withRotatedHue(0.035F).darker(0.5F));
    static const Rgb noise = rgb(colours::noise);
    static const Rgb deepNoise = rgb(colours::noise.withSaturation(0.9F).withRotatedHue(-0.04F).darker(0.75F));
    static const Rgb white = rgb(colours::text);
    const float kept = ramp(keptDb, floorDb, ceilingDb);
    const float removed = ramp(removedDb, floorDb, ceilingDb);
    const auto voiceShade = mix(mix(mix(dark, deepVoice, ramp(kept, 0, 0.45F)), voice, ramp(kept, 0.45F, 0.8F)), white,
                                ramp(kept, 0.8F, 1));
    const auto noiseShade = mix(mix(dark, deepNoise, ramp(removed, 0.1F, 0.72F)), noise, ramp(removed, 0.62F, 1.0F));
    return mix(noiseShade, voiceShade, ramp(keptDb - removedDb, -9.0F, 1.0F));
}

} // namespace

Spectrogram::Spectrogram() {
    setTitle("Spectrogram");
    setDescription("The last five seconds: kept voice in blue, removed noise in orange");
    setOpaque(true);
}

void Spectrogram::add(const Slice& slice) {
    auto& column = history_.emplace_back();
    std::transform(slice.kept.begin(), slice.kept.end(), slice.removed.begin(), column.begin(), shade);
    if (history_.size() > slicesShown + 2)
        history_.pop_front();
    ++slicesAdded_;
    repaint();
}

void Spectrogram::paint(juce::Graphics& g) {
    const float scale = g.getInternalContext().getPhysicalPixelScaleFactor();
    const auto size = (getLocalBounds().toFloat() * scale).getSmallestIntegerContainer();
    updatePicture(size.getWidth() + 1, size.getHeight() + 1);
    g.fillAll(colours::well);
    g.setImageResamplingQuality(juce::Graphics::lowResamplingQuality);
    g.drawImageTransformed(picture_, juce::AffineTransform::scale(1 / scale));
    paintGrid(g);
}

void Spectrogram::updatePicture(int width, int height) {
    const double pixelsPerSlice = static_cast<double>(width) / slicesShown;
    const auto pixelsDue = static_cast<std::int64_t>(static_cast<double>(slicesAdded_) * pixelsPerSlice);
    auto fresh = static_cast<int>(std::clamp<std::int64_t>(pixelsDue - pixelsDrawn_, 0, width));
    if (picture_.getWidth() != width || picture_.getHeight() != height) {
        picture_ = juce::Image(juce::Image::ARGB, width, height, false);
        fresh = width;
    }
    pixelsDrawn_ = pixelsDue;
    if (fresh == 0)
        return;
    picture_.moveImageSection(0, 0, fresh, 0, width - fresh, height);
    juce::Image::BitmapData pixels(picture_, juce::Image::BitmapData::readWrite);
    const auto oldest = static_cast<double>(slicesAdded_) - static_cast<double>(history_.size());
    for (int x = width - fresh; x < width; ++x)
        drawColumn(pixels, x, static_cast<double>(pixelsDue - width + x) / pixelsPerSlice - oldest - 1);
}

void Spectrogram::drawColumn(juce::Image::BitmapData& pixels, int x, double slicePosition) const {
    Column column;
    column.fill(rgb(colours::well));
    if (const auto slice = static_cast<std::size_t>(std::max(slicePosition, 0.0));
        slicePosition >= 0 && slice + 1 < history_.size()) {
        const auto later = static_cast<float>(slicePosition - static_cast<double>(slice));
        std::transform(history_[slice].begin(), history_[slice].end(), history_[slice + 1].begin(), column.begin(),
                       [later](const Rgb& first, const Rgb& second) { return mix(first, second, later); });
    }
    const float bandsPerPixel = (Slice::bands - 1) / static_cast<float>(pixels.height);
    for (int y = 0; y < pixels.height; ++y) {
        const float position = static_cast<float>(pixels.height - 1 - y) * bandsPerPixel;
        const auto band = static_cast<std::size_t>(position);
        const auto colour = mix(column[band], column[band + 1], position - static_cast<float>(band));
        reinterpret_cast<juce::PixelARGB*>(pixels.getPixelPointer(x, y))
            ->setARGB(255, static_cast<juce::uint8>(colour[0]), static_cast<juce::uint8>(colour[1]),
                      static_cast<juce::uint8>(colour[2]));
    }
}

void Spectrogram::paintGrid(juce::Graphics& g) const {
    g.setColour(colours::text.withAlpha(0.07F));
    for (const int hertz : markedHertz)
        g.fillRect(0, yOf(hertz), getWidth(), 1);
}

int Spectrogram::yOf(int hertz) const {
    return juce::roundToInt(static_cast<float>(getHeight()) * (1 - Slice::heightOf(static_cast<float>(hertz))));
}

} // namespace lull::plugin
