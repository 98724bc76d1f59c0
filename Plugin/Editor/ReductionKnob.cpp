#include "Plugin/Editor/ReductionKnob.h"

#include "Plugin/Editor/Theme.h"

namespace lull::plugin {
namespace {

constexpr float sweep = 0.75F * juce::MathConstants<float>::pi;

juce::Rectangle<float> circle(juce::Point<float> centre, float radius) {
    return juce::Rectangle(2 * radius, 2 * radius).withCentre(centre);
}

void strokeArc(juce::Graphics& g, juce::Point<float> centre, float radius, float endAngle, float thickness) {
    juce::Path arc;
    arc.addCentredArc(centre.x, centre.y, radius, radius, 0, -sweep, endAngle, true);
    g.strokePath(arc, juce::PathStrokeType(thickness, juce::PathStrokeType::curved, juce::PathStrokeType::rounded));
}

juce::String shortest(double decibels) {
    const auto text = juce::String(decibels, 1);
    return text.endsWith(".0") ? text.dropLastCharacters(2) : text;
}

} // namespace

ReductionKnob::ReductionKnob(juce::AudioParameterFloat& parameter)
    : Slider(RotaryHorizontalVerticalDrag, NoTextBox), parameter_(parameter) {
    const auto& range = parameter.range;
    setNormalisableRange(
        {range.start, range.end,
         [&range](double, double, double x) { return range.convertFrom0to1(static_cast<float>(x)); },
         [&range](double, double, double x) { return range.convertTo0to1(static_cast<float>(x)); },
         [&range](double, double, double x) { return range.snapToLegalValue(static_cast<float>(x)); }});
    setDoubleClickReturnValue(true, defaultReductionDb);
    setWantsKeyboardFocus(true);
    setTitle("Reduction");
    setTooltip("The most that noise is turned down. Click the number to type a value; double-click to reset.");
    setHelpText(getTooltip());

    entry_.setTitle("Reduction in decibels");
    entry_.setFont(Theme::boldFont(34.0F));
    entry_.setJustification(juce::Justification::centred);
    entry_.setInputRestrictions(10);
    entry_.setColour(juce::TextEditor::backgroundColourId, colours::well);
    entry_.onReturnKey = [this] { endTyping(true); };
    entry_.onFocusLost = [this] { endTyping(true); };
    entry_.onEscapeKey = [this] { endTyping(false); };
    addChildComponent(entry_);
    refresh();
}

ReductionKnob::~ReductionKnob() {
    if (openGestures_ > 0)
        parameter_.endChangeGesture();
}

void ReductionKnob::refresh() {
    if (openGestures_ == 0)
        setValue(parameter_.get(), juce::dontSendNotification);
}

void ReductionKnob::valueChanged() {
    parameter_ = static_cast<float>(getValue());
}

// A double click nests one gesture in another, which hosts do not expect.
void ReductionKnob::startedDragging() {
    if (openGestures_++ == 0)
        parameter_.beginChangeGesture();
}

void ReductionKnob::stoppedDragging() {
    if (--openGestures_ == 0)
        parameter_.endChangeGesture();
}

void ReductionKnob::setAsGesture(double decibels) {
    const ScopedDragNotification gesture(*this);
    setValue(decibels, juce::sendNotificationSync);
}

juce::String ReductionKnob::getTextFromValue(double decibels) {
    return shortest(decibels) + " dB";
}

bool ReductionKnob::keyPressed(const juce::KeyPress& key) {
    using Key = juce::KeyPress;
    if (entry_.isVisible() || key.getModifiers().isCommandDown() || key.getModifiers().isAltDown())
        return false;
    const double step = key.getModifiers().isShiftDown() ? 0.1 : 1.0;
    const std::pair<int, double> moves[] = {{Key::upKey, getValue() + step},
                                            {Key::rightKey, getValue() + step},
                                            {Key::downKey, getValue() - step},
                                            {Key::leftKey, getValue() - step},
                                            {Key::pageUpKey, getValue() + 6},
                                            {Key::pageDownKey, getValue() - 6},
                                            {Key::homeKey, 0.0},
                                            {Key::endKey, maxReductionDb},
                                            {Key::deleteKey, defaultReductionDb},
                                            {Key::backspaceKey, defaultReductionDb}};
    for (const auto& [code, decibels] : moves) {
        if (key.isKeyCode(code)) {
            setAsGesture(decibels);
            return true;
        }
    }
    if (key.isKeyCode(Key::returnKey))
        beginTyping({});
    else if (juce::CharacterFunctions::isDigit(key.getTextCharacter()))
        beginTyping(juce::String::charToString(key.getTextCharacter()));
    return entry_.isVisible();
}

void ReductionKnob::mouseDown(const juce::MouseEvent& event) {
    stopTimer();
    endTyping(true);
    Slider::mouseDown(event);
}

void ReductionKnob::mouseUp(const juce::MouseEvent& event) {
    Slider::mouseUp(event);
    // A click on the number may yet turn out to be the first half of a double click.
    if (event.getNumberOfClicks() == 1 && event.mouseWasClicked() && entry_.getBounds().contains(event.getPosition()))
        startTimer(juce::MouseEvent::getDoubleClickTimeout());
}

void ReductionKnob::timerCallback() {
    beginTyping({});
}

void ReductionKnob::beginTyping(const juce::String& text) {
    stopTimer();
    entry_.setText(text.isEmpty() ? shortest(getValue()) : text, false);
    entry_.setVisible(true);
    if (isShowing())
        entry_.grabKeyboardFocus();
    entry_.moveCaretToEnd(false);
    if (text.isEmpty())
        entry_.selectAll();
}

void ReductionKnob::endTyping(bool accept) {
    if (!entry_.isVisible())
        return;
    entry_.setVisible(false);
    if (const auto decibels = parseReduction(entry_.getText()); accept && decibels)
        setAsGesture(*decibels);
}

void ReductionKnob::resized() {
    Slider::resized();
    entry_.setBounds(getLocalBounds().withSizeKeepingCentre(92, 44).translated(0, -6));
}

float ReductionKnob::angleOf(double decibels) {
    return sweep * static_cast<float>(2 * valueToProportionOfLength(decibels) - 1);
}

void ReductionKnob::paint(juce::Graphics& g) {
    const auto centre = getLocalBounds().toFloat().getCentre();
    const float radius = static_cast<float>(std::min(getWidth(), getHeight())) / 2 - 26;
    paintScale(g, centre, radius);
    paintCap(g, centre, radius - 14);

    const bool unlimited = getValue() >= maxReductionDb;
    const auto number = entry_.getBounds();
    Theme::drawText(g, unlimited ? "Max" : shortest(getValue()), number.expanded(12, 0), Theme::boldFont(44.0F),
                    colours::text, juce::Justification::centred);
    Theme::drawText(g, unlimited ? "no limit" : "dB", number.withY(number.getBottom()).withHeight(18),
                    Theme::font(15.0F), colours::dimText, juce::Justification::centred);
    Theme::drawText(g, "Reduction", getLocalBounds().removeFromBottom(40), Theme::boldFont(17.0F), colours::text,
                    juce::Justification::centred);
}

void ReductionKnob::paintScale(juce::Graphics& g, juce::Point<float> centre, float radius) {
    g.setColour(colours::well);
    strokeArc(g, centre, radius, sweep, 8.0F);
    g.setColour(colours::voice.withAlpha(0.12F));
    strokeArc(g, centre, radius, angleOf(getValue()), 14.0F);
    g.setGradientFill({colours::voice.darker(0.55F), centre.translated(-radius, radius), colours::voice.brighter(0.15F),
                       centre.translated(radius / 2, -radius), false});
    strokeArc(g, centre, radius, angleOf(getValue()), 8.0F);
    for (const int decibels : {0, 6, 12, 18, 24, 30, 40, 50, 60}) {
        const auto place = centre.getPointOnCircumference(radius + 18, angleOf(decibels));
        Theme::drawText(g, juce::String(decibels), circle(place, 12).toNearestInt(), Theme::font(12.0F),
                        colours::dimText, juce::Justification::centred);
    }
}

void ReductionKnob::paintCap(juce::Graphics& g, juce::Point<float> centre, float radius) {
    g.setColour(colours::well.withAlpha(0.6F));
    g.fillEllipse(circle(centre.translated(0, 3), radius + 1));
    g.setGradientFill(
        juce::ColourGradient::vertical(colours::line, colours::card.brighter(0.03F), circle(centre, radius)));
    g.fillEllipse(circle(centre, radius));
    g.setColour(hasKeyboardFocus(true) ? colours::text : colours::line.brighter(0.1F));
    g.drawEllipse(circle(centre, radius), 1.2F);
    g.setColour(colours::text);
    g.fillEllipse(circle(centre.getPointOnCircumference(radius - 11, angleOf(getValue())), 3.5F));
}

} // namespace lull::plugin
