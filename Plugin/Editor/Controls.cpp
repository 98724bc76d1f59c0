#include "Plugin/Editor/Controls.h"

namespace lull::plugin {

Controls::Controls(Processor& processor)
    : knob_(processor.parameters().reduction), bindings_{{{&noiseOnly_, &processor.parameters().noiseOnly},
                                                          {&link_, &processor.parameters().link},
                                                          {&economy_, &processor.parameters().economy},
                                                          {&bypass_, &processor.parameters().bypass}}} {
    addAndMakeVisible(knob_);
    for (const auto binding : bindings_) {
        addAndMakeVisible(binding.control);
        binding.control->onClick = [binding] {
            binding.parameter->beginChangeGesture();
            *binding.parameter = binding.control->getToggleState();
            binding.parameter->endChangeGesture();
        };
    }
    if (!processor.model().supportsEconomy()) {
        economy_.setEnabled(false);
        economy_.setTooltip("This model has no economy mode.");
    }
    // An LV2 plugin cannot write to the port that holds its host's bypass.
    if (processor.wrapperType == juce::AudioProcessor::wrapperType_LV2) {
        bypass_.setEnabled(false);
        bypass_.setTooltip("Use the host's bypass button.");
    }
    refresh();
}

void Controls::refresh() {
    knob_.refresh();
    for (const auto binding : bindings_)
        binding.control->setToggleState(binding.parameter->get(), juce::dontSendNotification);
}

void Controls::paint(juce::Graphics& g) {
    Theme::drawCard(g, getLocalBounds());
    g.setColour(colours::raised);
    g.fillRect(margin, dividerY_, getWidth() - 2 * margin, 1);
}

void Controls::resized() {
    auto area = getLocalBounds().reduced(8);
    for (auto binding = bindings_.rbegin(); binding != bindings_.rend(); ++binding)
        if (binding->control->isVisible())
            binding->control->setBounds(area.removeFromBottom(34));
    dividerY_ = area.removeFromBottom(8).getY();
    knob_.setBounds(area.withSizeKeepingCentre(area.getWidth(), area.getWidth()).translated(0, 4));
}

} // namespace lull::plugin
