#pragma once

#include "Plugin/Editor/Banner.h"
#include "Plugin/Editor/Controls.h"
#include "Source/App/ExportBar.h"
#include "Source/App/Session.h"
#include "Source/App/Waveform.h"

namespace lull::app {

/// Opens recordings, plays them before and after, and exports them.
class FilesPage final : public juce::Component, private juce::Timer {
public:
    explicit FilesPage(Session& session);

    /// Adds recordings, and those directly in any folders, and shows the first.
    void open(const juce::Array<juce::File>& files);
    void askForFiles();
    [[nodiscard]] juce::File currentFile() const { return files_[list_.getSelectedItemIndex()]; }

    std::function<void()> onFileChange;

    void paint(juce::Graphics& g) override;
    void resized() override;
    bool keyPressed(const juce::KeyPress& key) override;
    void visibilityChanged() override;

private:
    void timerCallback() override;
    void showCurrentFile();
    void showOutline();
    void showPlayback();
    void togglePlaying();
    void askWhereToExport();
    void exportTo(const juce::File& input, juce::File output);
    void exportAll();
    [[nodiscard]] Settings settings() const;

    Session& session_;
    Overview overview_{builtInModel()};
    Exporter exporter_{builtInModel()};
    juce::Array<juce::File> files_;
    std::unique_ptr<juce::FileChooser> chooser_;

    juce::TextButton open_{juce::String::fromUTF8("Open…"), "Open recordings (Ctrl+O)"};
    juce::ComboBox list_;
    juce::TextButton exportAll_{"Export all", "Write NAME-clean beside each recording. No file is replaced."};
    juce::TextButton export_{juce::String::fromUTF8("Export…"), "Save the cleaned recording (Ctrl+E)"};
    plugin::Controls controls_;
    Waveform waveform_;
    plugin::Banner banner_;
    juce::TextButton play_{"Play", "Play or pause (Space)"};
    juce::TextButton before_{"Before", "Hear the original (B switches)"};
    juce::TextButton after_{"After", "Hear it cleaned (B switches)"};
    juce::Label time_;
    ExportBar exportBar_{exporter_};
    juce::Rectangle<int> toolCard_;
    juce::Rectangle<int> playerCard_;
};

} // namespace lull::app
