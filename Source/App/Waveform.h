#pragma once

#include "Plugin/Editor/Theme.h"
#include "Source/App/Overview.h"

namespace lull::app {

/// A recording before and after, one above the other, with the play position. A click or a drag moves that.
class Waveform final : public juce::Component {
public:
    Waveform();

    void setOutline(Outline outline);
    [[nodiscard]] const Outline& outline() const noexcept { return outline_; }
    /// What to say where there is nothing to draw.
    void setPlaceholder(const juce::String& headline, const juce::String& detail);
    void setPlayback(double seconds, bool before);

    std::function<void(double seconds)> onSeek;

    void paint(juce::Graphics& g) override;
    void mouseDown(const juce::MouseEvent& event) override { mouseDrag(event); }
    void mouseDrag(const juce::MouseEvent& event) override;

private:
    void paintLane(juce::Graphics& g, juce::Rectangle<int> lane, bool before) const;
    void paintPlaceholder(juce::Graphics& g) const;
    [[nodiscard]] int playheadX() const;

    Outline outline_;
    float highestPeak_ = 1;
    juce::String headline_;
    juce::String detail_;
    double seconds_ = 0;
    bool before_ = false;
};

} // namespace lull::app
