#pragma once

#include "Plugin/Parameters.h"

namespace lull::plugin {

/// The large dial. Drag, scroll or use the arrow keys; click the number or start typing to enter a value.
class ReductionKnob final : public juce::Slider, private juce::Timer {
public:
    explicit ReductionKnob(juce::AudioParameterFloat& parameter);
    ~ReductionKnob() override;

    /// Shows the parameter's present value.
    void refresh();

    void paint(juce::Graphics& g) override;
    void resized() override;
    bool keyPressed(const juce::KeyPress& key) override;
    void mouseDown(const juce::MouseEvent& event) override;
    void mouseUp(const juce::MouseEvent& event) override;
    void focusGained(FocusChangeType) override { repaint(); }
    void focusLost(FocusChangeType) override { repaint(); }
    juce::String getTextFromValue(double decibels) override;

private:
    void valueChanged() override;
    void startedDragging() override;
    void stoppedDragging() override;
    void timerCallback() override;

    void setAsGesture(double decibels);
    void beginTyping(const juce::String& text);
    void endTyping(bool accept);
    [[nodiscard]] float angleOf(double decibels);
    void paintScale(juce::Graphics& g, juce::Point<float> centre, float radius);
    void paintCap(juce::Graphics& g, juce::Point<float> centre, float radius);

    juce::AudioParameterFloat& parameter_;
    juce::TextEditor entry_;
    int openGestures_ = 0;
};

} // namespace lull::plugin
