#include "Source/App/Waveform.h"

namespace lull::app {

using namespace plugin;

Waveform::Waveform() {
    setTitle("Waveform, before and after");
}

void Waveform::setOutline(Outline outline) {
    outline_ = std::move(outline);
    highestPeak_ = 1e-3F;
    for (const float peak : outline_.before)
        highestPeak_ = std::max(highestPeak_, peak);
    repaint();
}

void Waveform::setPlaceholder(const juce::String& headline, const juce::String& detail) {
    headline_ = headline;
    detail_ = detail;
    setDescription(outline_.before.empty() ? headline + ". " + detail : juce::String());
    repaint();
}

void Waveform::setPlayback(double seconds, bool before) {
    const int oldX = playheadX();
    seconds_ = seconds;
    if (std::exchange(before_, before) != before)
        repaint();
    if (oldX != playheadX())
        for (const int x : {oldX, playheadX()})
            repaint(x - 2, 0, 5, getHeight());
}

int Waveform::playheadX() const {
    return outline_.frames > 0 ? proportionOfWidth(static_cast<float>(seconds_ / outline_.seconds())) : 0;
}

void Waveform::mouseDrag(const juce::MouseEvent& event) {
    if (onSeek && outline_.frames > 0)
        onSeek(outline_.seconds() * std::clamp(static_cast<double>(event.position.x) / getWidth(), 0.0, 1.0));
}

void Waveform::paint(juce::Graphics& g) {
    if (outline_.before.empty()) {
        paintPlaceholder(g);
        return;
    }
    auto area = getLocalBounds();
    const int laneHeight = (getHeight() - 4) / 2;
    paintLane(g, area.removeFromTop(laneHeight), true);
    paintLane(g, area.removeFromBottom(laneHeight), false);
    g.setColour(colours::text);
    g.fillRect(playheadX(), 0, 1, getHeight());
}

void Waveform::paintLane(juce::Graphics& g, juce::Rectangle<int> lane, bool before) const {
    g.setColour(colours::well);
    g.fillRect(lane);
    const bool heard = before == before_;
    const auto colour = (before ? colours::text : colours::voice).interpolatedWith(colours::line, heard ? 0.0F : 0.7F);
    const auto& peaks = before ? outline_.before : outline_.after;
    const auto plot = lane.withTrimmedTop(30).withTrimmedBottom(12).toFloat();
    const float scale = g.getInternalContext().getPhysicalPixelScaleFactor();
    const auto visible = (g.getClipBounds().toFloat() * scale).getSmallestIntegerContainer();
    const auto columns = static_cast<std::size_t>(std::ceil(plot.getWidth() * scale));
    const auto end = std::min(columns, static_cast<std::size_t>(std::max(visible.getRight(), 0)));
    for (auto column = static_cast<std::size_t>(std::max(visible.getX(), 0)); column < end; ++column) {
        const auto first = column * peaks.size() / columns;
        const auto count = std::max<std::size_t>((column + 1) * peaks.size() / columns - first, 1);
        const float peak = juce::findMaximum(&peaks[first], count);
        // A gentle curve keeps quiet noise in sight beside loud speech.
        const float height = std::max(plot.getHeight() * std::pow(std::min(peak / highestPeak_, 1.0F), 0.7F), 1.0F);
        g.setColour(before || first < outline_.cleaned ? colour : colours::line);
        // Slightly too wide, so that no seam shows where a column straddles two pixels.
        g.fillRect(static_cast<float>(column) / scale, plot.getCentreY() - height / 2, 2 / scale, height);
    }
    const auto label = lane.reduced(10, 0).removeFromTop(30);
    Theme::drawText(g, before ? "Before" : "After", label, Theme::boldFont(14.0F),
                    heard ? colours::text : colours::dimText);
}

void Waveform::paintPlaceholder(juce::Graphics& g) const {
    g.fillAll(colours::well);
    auto text = getLocalBounds().withSizeKeepingCentre(getWidth() - 4 * margin, 110).translated(0, 24);
    Theme::drawText(g, headline_, text.removeFromTop(36), Theme::boldFont(24.0F), colours::text,
                    juce::Justification::centred);
    g.setFont(Theme::fontFor(detail_, 15.0F));
    g.setColour(outline_.error.empty() ? colours::dimText : colours::noise);
    g.drawFittedText(detail_, text, juce::Justification::centredTop, 4, 1.0F);
}

} // namespace lull::app
