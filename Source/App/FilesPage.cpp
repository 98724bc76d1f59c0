#include "Source/App/FilesPage.h"

#include "Source/App/Buttons.h"
#include "Source/App/Paths.h"
#include "Source/AudioFiles/Formats.h"

namespace lull::app {
namespace {

using namespace plugin;
using Browser = juce::FileBrowserComponent;

constexpr double skipSeconds = 5;

juce::String recordingPatterns() {
    juce::StringArray patterns;
    for (const juce::String extension : knownExtensions())
        patterns.addArray({"*." + extension, "*." + extension.toUpperCase()});
    return patterns.joinIntoString(";");
}

juce::String clockTime(double seconds) {
    const auto whole = static_cast<int>(seconds);
    return whole >= 3600 ? juce::String::formatted("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60)
                         : juce::String::formatted("%d:%02d", whole / 60, whole % 60);
}

juce::Array<juce::File> recordingsAt(const juce::File& place) {
    if (!place.isDirectory())
        return {place};
    auto files = place.findChildFiles(juce::File::findFiles | juce::File::ignoreHiddenFiles, false);
    files.removeIf([](const juce::File& file) { return !looksLikeRecording(toPath(file)); });
    files.sort();
    return files;
}

} // namespace

FilesPage::FilesPage(Session& session) : session_(session), controls_(session.processor) {
    setTitle("Files");
    controls_.hideBypass();
    list_.setTitle("Recordings");
    list_.setTextWhenNothingSelected("No recording is open");
    time_.setFont(Theme::font(15.0F));
    time_.setJustificationType(juce::Justification::centredRight);
    time_.setColour(juce::Label::textColourId, colours::dimText);
    export_.setColour(juce::TextButton::buttonColourId, colours::action);
    before_.setColour(juce::TextButton::buttonOnColourId, colours::text);
    joinAsChoice(before_, after_);

    open_.onClick = [this] { askForFiles(); };
    list_.onChange = [this] { showCurrentFile(); };
    exportAll_.onClick = [this] { exportAll(); };
    export_.onClick = [this] { askWhereToExport(); };
    play_.onClick = [this] { togglePlaying(); };
    before_.onClick = [this] { session_.player.setBefore(true); };
    after_.onClick = [this] { session_.player.setBefore(false); };
    waveform_.onSeek = [this](double seconds) { session_.player.seek(seconds); };
    for (auto* child : std::initializer_list<Component*>{&open_, &list_, &exportAll_, &export_, &controls_, &waveform_,
                                                         &play_, &before_, &after_, &time_, &exportBar_})
        addAndMakeVisible(child);
    addChildComponent(banner_);
    waveform_.setPlaceholder("Drop recordings here", "Or press Open. Your originals are never changed.");
}

Settings FilesPage::settings() const {
    auto settings = session_.processor.parameters().read();
    settings.bypass = false;
    return settings;
}

void FilesPage::open(const juce::Array<juce::File>& files) {
    int first = -1;
    for (const auto& place : files) {
        for (const auto& file : recordingsAt(place)) {
            if (files_.addIfNotAlreadyThere(file))
                list_.addItem(file.getFileName(), files_.size());
            if (first < 0)
                first = files_.indexOf(file);
        }
    }
    if (first < 0) {
        if (files_.isEmpty() && !files.isEmpty())
            waveform_.setPlaceholder("No recordings were found", files.getFirst().getFullPathName());
        return;
    }
    list_.setSelectedItemIndex(first, juce::dontSendNotification);
    showCurrentFile();
}

void FilesPage::askForFiles() {
    const juce::String folder(session_.folder);
    const auto start = juce::File::isAbsolutePath(folder) && juce::File(folder).isDirectory()
                           ? juce::File(folder)
                           : juce::File::getSpecialLocation(juce::File::userHomeDirectory);
    chooser_ = std::make_unique<juce::FileChooser>("Open recordings", start, recordingPatterns());
    chooser_->launchAsync(Browser::openMode | Browser::canSelectFiles | Browser::canSelectMultipleItems,
                          [this](const juce::FileChooser& chooser) { open(chooser.getResults()); });
}

void FilesPage::showCurrentFile() {
    const auto file = currentFile();
    session_.folder = file.getParentDirectory().getFullPathName().toStdString();
    session_.player.setPlaying(false);
    session_.player.open(toPath(file));
    list_.setTooltip(file.getFullPathName());
    overview_.forget();
    waveform_.setOutline({});
    timerCallback();
    if (onFileChange)
        onFileChange();
}

void FilesPage::visibilityChanged() {
    if (isVisible()) {
        startTimerHz(25);
        timerCallback();
    } else {
        stopTimer();
        session_.player.setPlaying(false);
    }
}

void FilesPage::timerCallback() {
    controls_.refresh();
    banner_.show(settings().noiseOnly ? noiseOnlyNotice : "");
    if (!files_.isEmpty())
        showOutline();
    showPlayback();
    const bool idle = !exportBar_.refresh();
    list_.setEnabled(!files_.isEmpty());
    export_.setEnabled(idle && !files_.isEmpty() && waveform_.outline().error.empty());
    exportAll_.setEnabled(idle && files_.size() > 1);
}

void FilesPage::showOutline() {
    if (!overview_.show(toPath(currentFile()), settings()) && waveform_.outline().finished)
        return;
    waveform_.setOutline(overview_.outline());
    const auto& outline = waveform_.outline();
    if (!outline.error.empty())
        waveform_.setPlaceholder("This file cannot be cleaned", outline.error);
    else
        waveform_.setPlaceholder(outline.finished ? "This recording is empty" : "Reading", currentFile().getFileName());
}

void FilesPage::showPlayback() {
    auto& player = session_.player;
    const double length = waveform_.outline().seconds();
    const bool audible = session_.devices.hasOutput();
    const bool atEnd = player.playing() && player.ended();
    if (atEnd || !audible)
        player.setPlaying(false);
    if (atEnd)
        player.seek(0);
    const double seconds = std::min(player.seconds(), length);
    play_.setEnabled(audible && !files_.isEmpty() && waveform_.outline().error.empty());
    play_.setButtonText(player.playing() ? "Pause" : "Play");
    showChoice(before_, after_, player.before());
    waveform_.setPlayback(seconds, player.before());
    const auto position = length > 0 ? clockTime(seconds) + " / " + clockTime(length) : juce::String();
    time_.setText(audible ? position : "No audio output      " + position, juce::dontSendNotification);
}

void FilesPage::togglePlaying() {
    session_.player.setPlaying(play_.isEnabled() && !session_.player.playing());
}

void FilesPage::askWhereToExport() {
    const auto input = currentFile();
    chooser_ = std::make_unique<juce::FileChooser>("Export", toFile(cleanedName(toPath(input))), recordingPatterns());
    chooser_->launchAsync(Browser::saveMode | Browser::canSelectFiles | Browser::warnAboutOverwriting,
                          [this, input](const juce::FileChooser& chooser) { exportTo(input, chooser.getResult()); });
}

void FilesPage::exportTo(const juce::File& input, juce::File output) {
    if (output == juce::File())
        return;
    RenderOptions options;
    options.settings = settings();
    // The dialog has asked about the name as it was typed, and about no other.
    if (output.getFileExtension().isEmpty())
        output = output.withFileExtension(toFile(cleanedName(toPath(input))).getFileExtension());
    else
        options.overwrite = output.existsAsFile();
    exporter_.start({{toPath(input), toPath(output)}}, options);
}

void FilesPage::exportAll() {
    std::vector<ExportItem> items;
    for (const auto& file : files_)
        items.push_back({toPath(file), cleanedName(toPath(file))});
    RenderOptions options;
    options.settings = settings();
    exporter_.start(std::move(items), options);
}

bool FilesPage::keyPressed(const juce::KeyPress& key) {
    using Key = juce::KeyPress;
    auto& player = session_.player;
    if (key == Key::spaceKey)
        togglePlaying();
    else if (key == Key('b'))
        player.setBefore(!player.before());
    else if (key == Key::leftKey || key == Key::rightKey)
        player.seek(std::min(player.seconds() + (key == Key::leftKey ? -skipSeconds : skipSeconds),
                             waveform_.outline().seconds()));
    else if (key == Key::escapeKey)
        exporter_.cancel();
    else if (key == Key('e', juce::ModifierKeys::commandModifier, 0) && export_.isEnabled())
        askWhereToExport();
    else
        return false;
    return true;
}

void FilesPage::paint(juce::Graphics& g) {
    Theme::drawCard(g, toolCard_);
    Theme::drawCard(g, playerCard_);
}

void FilesPage::resized() {
    auto area = getLocalBounds();
    toolCard_ = area.removeFromTop(60);
    auto tools = toolCard_.reduced(margin, 14);
    open_.setBounds(tools.removeFromLeft(92));
    export_.setBounds(tools.removeFromRight(104));
    exportAll_.setBounds(tools.removeFromRight(104 + gap).withTrimmedRight(gap));
    list_.setBounds(tools.reduced(gap, 0));

    area.removeFromTop(gap);
    exportBar_.setBounds(area.removeFromBottom(44));
    controls_.setBounds(area.removeFromLeft(Controls::width));
    playerCard_ = area.withTrimmedLeft(gap);
    auto player = playerCard_.reduced(gap);
    auto transport = player.removeFromBottom(32);
    waveform_.setBounds(player.withTrimmedBottom(gap));
    banner_.setBounds(waveform_.getBounds().reduced(80, 8).withHeight(32));
    play_.setBounds(transport.removeFromLeft(92));
    transport.removeFromLeft(gap);
    before_.setBounds(transport.removeFromLeft(80));
    after_.setBounds(transport.removeFromLeft(80));
    time_.setBounds(transport);
}

} // namespace lull::app
