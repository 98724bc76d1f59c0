#include "Source/Cli/Resume.h"

#include "Base/Fnv1a.h"
#include "Base/Platform/OutputFile.h"
#include "Base/Text.h"
#include "Source/AudioFiles/Recording.h"
#include "Source/Cli/Json.h"

namespace lull::cli {

namespace {

using Verdict = EarlierOutput::Verdict;

constexpr std::string_view labelVersion = "1";
constexpr std::string_view mixOrigin = "mix";

/// How an output was made. It is stored after the version, and before the output's size.
struct Label {
    std::string settings;
    std::string origin;

    void writeOn(const std::filesystem::path& output) const {
        if (const auto facts = factsOf(output))
            setLabel(output, join({std::string(labelVersion), settings, origin, std::to_string(facts->bytes)}, " "));
    }

    /// A file whose size has changed since has none.
    static std::optional<Label> readFrom(const std::filesystem::path& output) {
        const auto facts = factsOf(output);
        const std::string text = labelOf(output);
        const auto parts = split(text, ' ');
        if (!facts || parts.size() != 4 || parts[0] != labelVersion || parts[3] != std::to_string(facts->bytes))
            return std::nullopt;
        return Label{std::string(parts[1]), std::string(parts[2])};
    }
};

std::string sizeAndTimeOf(const std::filesystem::path& file) {
    const FileFacts facts = factsOf(file).value_or(FileFacts());
    return std::to_string(facts.bytes) + "@" + std::to_string(facts.changed);
}

std::optional<double> secondsOf(const Recording& recording) {
    const AudioFormat& format = recording.source().format;
    return format.frames ? std::optional(static_cast<double>(*format.frames) / format.sampleRate) : std::nullopt;
}

/// A compressed file shows that only when it has been decoded to its end.
bool isCutShort(Source& source) {
    constexpr std::size_t blockFrames = 8192;
    std::vector<double> block(blockFrames * static_cast<std::size_t>(source.format.channels));
    while (!source.format.exactLength && !interrupted() && source.read(block.data(), blockFrames) > 0) {
    }
    return source.isCutShort;
}

} // namespace

bool isLabelledAsMix(const std::filesystem::path& file) {
    const auto label = Label::readFrom(file);
    return label && label->origin.starts_with(mixOrigin);
}

Ledger::Ledger(const Model& model, const RenderOptions& options, const Plan& plan)
    : options_(options), sharedSources_(options.episode.otherFiles()) {
    Fnv1a hash;
    hash.add(model.name() + soundSettings(options));
    settings_ = hash.digits();
    if (options.episode.together)
        for (const Task& task : plan.tasks)
            sharedSources_.push_back(task.input);
}

std::string Ledger::originOf(const Task& task) const {
    // A mix has one label for all of its inputs.
    const std::string own = options_.episode.mixesInputs() ? std::string(mixOrigin) : sizeAndTimeOf(task.input);
    Fnv1a shared;
    for (const std::filesystem::path& source : sharedSources_)
        shared.add(sizeAndTimeOf(source) + " ");
    return own + (sharedSources_.empty() ? "" : "+" + shared.digits());
}

void Ledger::label(const Task& task) const {
    // A live take gets none, so that it is never taken for something that can be made again.
    const bool holdsLiveTake = isLive(task.input) || std::ranges::any_of(sharedSources_, isLive);
    if (task.output != "-" && !holdsLiveTake)
        Label{settings_, originOf(task)}.writeOn(task.output);
}

EarlierOutput Ledger::judge(const Task& task) const {
    const auto output = factsOf(task.output);
    if (!output || task.output == "-" || output->isFolder)
        return {};
    // A pipe cannot be compared with, and an input may have been cleared away since.
    const auto isGone = [](const std::filesystem::path& source) { return !identify(source); };
    if (output->bytes > 0 && (isGone(task.input) || std::ranges::any_of(sharedSources_, isGone)))
        return {Verdict::done};
    if (output->bytes == 0 && task.bytes > 0)
        return {Verdict::stale, "was empty"};
    const auto label = Label::readFrom(task.output);
    if (!label)
        return judgeByLength(task);
    if (label->settings != settings_)
        return {Verdict::stale, "was made with other settings"};
    if (label->origin != originOf(task))
        return {Verdict::stale, "was made from another version of the input"};
    return {Verdict::done};
}

EarlierOutput Ledger::judgeByLength(const Task& task) const {
    // Encoders pad the ends.
    constexpr double slackSeconds = 0.2;
    try {
        const Recording made(task.output, options_.raw);
        if (isCutShort(made.source()))
            return {Verdict::stale, "was cut short"};
        const auto has = secondsOf(made);
        const auto needs = secondsOf(Recording(task.input, options_.raw));
        if (has && needs && *has < *needs - slackSeconds)
            return {Verdict::foreign, "is shorter than its input"};
        return {Verdict::done};
    } catch (const FileError&) {
        return {Verdict::foreign, "cannot be read as the cleaned recording"};
    }
}

} // namespace lull::cli
