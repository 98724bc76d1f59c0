#include "Source/Render/Renderer.h"

#include "Base/OutputFile.h"
#include "Base/Text.h"
#include "Source/AudioFiles/Ffmpeg/Muxer.h"
#include "Source/AudioFiles/OutputFormat.h"
#include "Source/AudioFiles/Recording.h"
#include "Source/Render/TrackCleaner.h"

namespace lull {

namespace {

/// In their first order. Lists from a hostile file can be long, so only the first few are told apart.
std::vector<std::string> distinct(const std::vector<std::string>& items) {
    constexpr std::size_t most = 20;
    std::vector<std::string> result;
    for (const auto& item : items)
        if (result.size() <= most && std::ranges::find(result, item) == result.end())
            result.push_back(result.size() < most ? item : "and more");
    return result;
}

} // namespace

class Renderer::Pipeline {
public:
    Pipeline(std::shared_ptr<const Model> model, RenderOptions options)
        : options_(std::move(options)), cleaner_(std::move(model), options_) {}

    RenderResult render(const RenderJob& job) {
        if (const auto input = identify(job.input); input && input == identify(job.output, StandardStream::output))
            throw outputIsAnInput(job.output);
        warnings_.clear();
        lost_.clear();

        Recording recording(job.input, options_.raw);
        OutputFile output(job.output, options_.overwrite);
        const FileType type = chooseType(job, recording);
        if (output.temporary() == nullptr && type != FileType::wav && type != FileType::raw)
            throw FileError(output.file().name(), "a pipe takes WAV or raw audio; write a file, or pipe WAV to ffmpeg");
        RenderResult result = needsFfmpeg(type) ? writeWithFfmpeg(job, recording, *output.temporary(), type)
                                                : write(job, recording, output.file(), type);
        output.commit();

        if (!lost_.empty())
            warnings_.push_back(printable("not kept in " + nameOf(type) + ": " + join(distinct(lost_), ", ")));
        result.warnings.insert(result.warnings.end(), warnings_.begin(), warnings_.end());
        result.warnings = distinct(result.warnings);
        return result;
    }

private:
    [[nodiscard]] FileType chooseType(const RenderJob& job, const Recording& recording) const {
        FileType type = options_.outputType != FileType::unknown ? options_.outputType : typeOfName(job.output);
        if (type == FileType::unknown && isStream(job.output))
            return options_.raw ? FileType::raw : FileType::wav;
        const bool namedLikeInput = !job.output.has_extension() || job.output.extension() == job.input.extension();
        if (type == FileType::unknown && namedLikeInput)
            type = recording.type() == FileType::other ? FileType::wav : recording.type();
        if (type == FileType::unknown)
            throw FileError(job.output,
                            "its extension names no format that Lull writes; use one such as .wav or .flac");
        const bool staysRf64 = type == FileType::wav && recording.type() == FileType::rf64 && !isStream(job.output);
        return staysRf64 ? FileType::rf64 : type;
    }

    RenderResult write(const RenderJob& job, Recording& recording, File& file, FileType type) {
        if (const Probe* probe = recording.probed()) {
            for (const Track& track : probe->tracks)
                if (const std::string name = describeLost(track); !name.empty())
                    lost_.push_back(name);
            if (recording.trackCount() > 1)
                lost_.emplace_back("the audio tracks after the first");
        }
        AudioFormat stored = recording.source().format;
        const std::string codec = codecFor(type, stored);
        if (recording.type() == FileType::ogg && type == FileType::ogg && codec != stored.codec)
            warnings_.push_back(recoded(stored.codec, codec));
        if (const int rate = nearestRate(codec, stored.sampleRate); rate != stored.sampleRate) {
            recording.resample(rate);
            warnings_.push_back(resampled(codec, stored.sampleRate, rate));
            stored.sampleRate = rate;
        }
        Source& source = recording.source();
        const auto sink =
            openSink(file, type, options_.raw, stored, std::exchange(source.metadata, {}), warnings_, lost_);
        return cleaner_.clean(recording.name(), source, *sink, stored, job);
    }

    RenderResult writeWithFfmpeg(const RenderJob& job, Recording& recording, TemporaryFile& file, FileType type) {
        const Tags tags = tagsOf(recording.source().metadata);
        Muxer muxer(file, type, recording.probed());
        const std::size_t tracks = muxer.audioTrackCount();
        if (tracks < recording.trackCount())
            lost_.emplace_back("the audio tracks after the first");

        // The tracks are cleaned one after another, and reported as one pass through the recording.
        std::size_t track = 0;
        RenderProgress overall;
        const auto keepGoing = [&] { return !job.progress || job.progress(overall); };
        RenderJob trackJob = job;
        trackJob.progress = [&](const RenderProgress& progress) {
            const double earlier = static_cast<double>(track) * progress.secondsTotal.value_or(0);
            overall = {(earlier + progress.secondsDone) / static_cast<double>(tracks), progress.secondsTotal};
            return keepGoing();
        };

        RenderResult result;
        for (; track < tracks; ++track) {
            if (track > 0) {
                recording.openTrack(track);
                trackJob.observe = nullptr;
            }
            AudioFormat stored = recording.source().format;
            const auto sink = muxer.addAudio(stored, warnings_);
            RenderResult cleaned = cleaner_.clean(recording.name(), recording.source(), *sink, stored, trackJob);
            if (track == 0)
                result = std::move(cleaned);
            else
                warnings_.insert(warnings_.end(), cleaned.warnings.begin(), cleaned.warnings.end());
        }
        muxer.finish(tags, lost_, [&] {
            if (!keepGoing())
                throw Cancelled(recording.name());
        });
        return result;
    }

    RenderOptions options_;
    TrackCleaner cleaner_;
    Warnings warnings_;
    /// Names of what the output cannot hold.
    std::vector<std::string> lost_;
};

Renderer::Renderer(std::shared_ptr<const Model> model, RenderOptions options)
    : pipeline_(std::make_unique<Pipeline>(std::move(model), std::move(options))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

RenderResult Renderer::render(const RenderJob& job) {
    try {
        return pipeline_->render(job);
    } catch (const FileError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw FileError(job.input, "there is not enough memory to clean it; close other programs or run fewer jobs");
    } catch (const std::exception& error) {
        throw FileError(job.input, error.what());
    }
}

} // namespace lull
