#pragma once

#include "Source/App/MainView.h"

namespace lull::app {

/// The view in a window of its own, magnified to fit.
class MainWindow final : public juce::DocumentWindow {
public:
    explicit MainWindow(Session& session);

    [[nodiscard]] MainView& view() noexcept { return frame_.view; }

    void closeButtonPressed() override;
    bool keyPressed(const juce::KeyPress& key) override;

private:
    struct Frame final : juce::Component {
        explicit Frame(Session& owner);
        void resized() override;

        Session& session;
        MainView view;
    };

    Frame frame_;
};

} // namespace lull::app
