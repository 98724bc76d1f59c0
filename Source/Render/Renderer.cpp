#include "Source/Render/Renderer.h"

#include "Base/Text.h"
#include "Source/Render/Delivery.h"
#include "Source/Render/Episode/Episode.h"

#include <deque>

namespace lull {

namespace fs = std::filesystem;

namespace {

/// One input on its way to its output.
struct Passage {
    Passage(const RenderJob& task, const RenderOptions& options)
        : job(task), recording(task.input, options.raw), tracks(pickTracks(recording, options.tracks)) {}

    const RenderJob& job;
    Recording recording;
    /// The audio tracks to clean.
    std::vector<std::size_t> tracks;
    std::optional<Delivery> delivery;
    std::optional<RenderResult> result;

    /// The first track's figures stand for the file.
    void record(RenderResult track) {
        if (result)
            std::ranges::move(track.warnings, std::back_inserter(result->warnings));
        else
            result = std::move(track);
    }
};

/// One call of the renderer. Every output is opened before any work is done, so that a fault in one costs no time.
class Rendering {
public:
    Rendering(TrackCleaner& cleaner, std::span<const RenderJob> jobs) : cleaner_(cleaner), options_(cleaner.options()) {
        for (const RenderJob& job : jobs)
            requireUsable(job, jobs);
        for (const RenderJob& job : jobs) {
            Passage& passage = passages_.emplace_back(job, options_);
            requireSameRate(passages_.front().recording.name(), passages_.front().recording.source().format.sampleRate,
                            passage.recording.name(), passage.recording.source().format.sampleRate);
        }
        for (Passage& passage : passages_)
            if (!passage.job.output.empty() && (!options_.episode.mix || &passage == &passages_.front()))
                openOutput(passage);
    }

    std::vector<RenderResult> run() {
        std::size_t tracks = 0;
        for (const Passage& passage : passages_)
            tracks += passage.tracks.size();
        Progress progress(passages_.front().job, tracks, options_.episode.needsWholeRecording());
        if (options_.episode.needsWholeRecording())
            makeEpisode(progress);
        else
            cleanEach(progress);

        std::vector<RenderResult> results;
        for (Passage& passage : passages_) {
            RenderResult& result = results.emplace_back(passage.result.value_or(RenderResult()));
            if (passage.delivery)
                std::ranges::move(finish(passage, *passage.delivery, progress), std::back_inserter(result.warnings));
            result.warnings = distinct(result.warnings);
        }
        for (Passage& passage : passages_)
            if (passage.delivery)
                passage.delivery->commit();
        return results;
    }

private:
    void requireUsable(const RenderJob& job, std::span<const RenderJob> jobs) const {
        if (const auto output = identify(job.output, StandardStream::output))
            if (std::ranges::any_of(jobs, [&](const RenderJob& other) { return identify(other.input) == output; }))
                throw outputIsAnInput(job.output);
        if (options_.episode.needsWholeRecording() && isStream(job.input) && !identify(job.input))
            throw FileError(job.input == "-" ? "standard input" : job.input,
                            "is a pipe, and bleed, a mix and loudness need the whole recording before anything can be "
                            "written; save it as a file first");
    }

    void openOutput(Passage& passage) {
        Delivery& delivery = passage.delivery.emplace(passage.recording, passage.job.output, options_);
        if (rate_ == 0)
            rate_ = delivery.rateFor(passage.recording.source().format);
        if (delivery.holdsEveryTrack() || options_.episode.mix || passage.tracks.size() == 1)
            return;
        delivery.noteLost("the audio tracks after the first");
        if (!options_.episode.bleed)
            passage.tracks.resize(1);
    }

    /// Leaves the recording at the track, at a rate that its output can store. There is no sink if it has no place.
    Outlet openTrack(Passage& passage, std::size_t track) {
        const bool isFirst = track == passage.tracks.front();
        if (!isFirst)
            passage.recording.openTrack(track);
        const AudioFormat format = passage.recording.source().format;
        Outlet outlet;
        if (passage.delivery && !isFirst && options_.episode.mix)
            passage.delivery->omit(track);
        else if (passage.delivery && (isFirst || passage.delivery->holdsEveryTrack()))
            outlet = passage.delivery->open(track, format);
        if (const int rate = outlet.sink ? outlet.stored.sampleRate : rate_; rate != 0 && rate != format.sampleRate)
            passage.recording.resample(rate);
        return outlet;
    }

    static Observer observerOf(const Passage& passage, std::size_t track) {
        return track == passage.tracks.front() ? passage.job.observe : nullptr;
    }

    void cleanEach(Progress& progress) {
        for (Passage& passage : passages_) {
            for (const std::size_t track : passage.tracks) {
                if (!passage.delivery)
                    continue;
                const Outlet outlet = openTrack(passage, track);
                passage.record(cleaner_.clean(passage.recording.name(), passage.recording.source(), *outlet.sink,
                                              outlet.stored, observerOf(passage, track), progress));
            }
        }
    }

    /// Beside an output, since the system's temporary folder is often small, or in memory.
    [[nodiscard]] fs::path scratch() const {
        for (const Passage& passage : passages_)
            if (passage.delivery && !isStream(passage.job.output))
                return passage.job.output;
        return fs::temp_directory_path() / "lull";
    }

    void makeEpisode(Progress& progress) {
        Episode episode(cleaner_, scratch(), progress);
        std::vector<std::pair<Passage*, Outlet>> takes;
        for (Passage& passage : passages_) {
            for (const std::size_t track : passage.tracks) {
                takes.emplace_back(&passage, openTrack(passage, track));
                episode.add(passage.recording.name(), passage.recording.source(), observerOf(passage, track));
            }
        }
        episode.combine();
        for (std::size_t take = 0; take < takes.size(); ++take) {
            const auto& [passage, outlet] = takes[take];
            if (outlet.sink)
                episode.deliver(take, *outlet.sink, outlet.stored);
            passage->record(episode.result(take));
        }
    }

    static Warnings finish(const Passage& passage, Delivery& delivery, const Progress& progress) {
        const auto keepGoing = [&] { progress.report(); };
        for (std::size_t track = 0; track < passage.recording.trackCount(); ++track)
            if (std::ranges::find(passage.tracks, track) == passage.tracks.end())
                delivery.keep(track, keepGoing);
        return delivery.finish(keepGoing);
    }

    TrackCleaner& cleaner_;
    const RenderOptions& options_;
    std::deque<Passage> passages_;
    /// The first output's, which a track that has no output of its own must match.
    int rate_ = 0;
};

} // namespace

Renderer::Renderer(std::shared_ptr<const Model> model, RenderOptions options)
    : cleaner_(std::make_unique<TrackCleaner>(std::move(model), std::move(options))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

RenderResult Renderer::render(const RenderJob& job) {
    return renderTogether({&job, 1}).front();
}

std::vector<RenderResult> Renderer::renderTogether(std::span<const RenderJob> jobs) {
    const fs::path& input = jobs.front().input;
    try {
        return Rendering(*cleaner_, jobs).run();
    } catch (const FileError&) {
        throw;
    } catch (const std::exception& error) {
        throw FileError(input, causeOf(error));
    }
}

} // namespace lull
