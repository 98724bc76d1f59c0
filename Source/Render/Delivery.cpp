#include "Source/Render/Delivery.h"

#include "Base/FileError.h"
#include "Base/Text.h"
#include "Source/AudioFiles/Ffmpeg/Muxer.h"
#include "Source/AudioFiles/Ffmpeg/Timecode.h"
#include "Source/AudioFiles/Fitting.h"
#include "Source/AudioFiles/Metadata/UntrueTags.h"
#include "Source/AudioFiles/Mp4/MovieRewriter.h"
#include "Source/AudioFiles/OutputFormat.h"
#include "Source/AudioFiles/TrackJoiner.h"
#include "Source/Render/Recipe/Presets.h"

#include <cmath>

namespace lull {

std::vector<std::string> distinct(const std::vector<std::string>& items) {
    constexpr std::size_t most = 20;
    std::vector<std::string> result;
    for (const auto& item : items)
        if (result.size() <= most && std::ranges::find(result, item) == result.end())
            result.push_back(result.size() < most ? item : "and more");
    return result;
}

FileType outputType(const std::filesystem::path& output, const RenderOptions& options, const Recording* input) {
    FileType type = options.outputType != FileType::unknown ? options.outputType : typeOfName(output);
    if (type == FileType::unknown && isStream(output))
        return options.raw ? FileType::raw : FileType::wav;
    const FileType own = input != nullptr ? input->type() : FileType::other;
    const bool namedLikeInput =
        !output.has_extension() || (input != nullptr && output.extension() == input->name().extension());
    if (type == FileType::unknown && namedLikeInput)
        type = own == FileType::other ? FileType::wav : own;
    if (type == FileType::unknown)
        throw FileError(output, "its extension names no format that Lull writes; use one such as .wav or .flac");
    const bool staysRf64 = type == FileType::wav && own == FileType::rf64 && !isStream(output);
    return staysRf64 ? FileType::rf64 : type;
}

Delivery::Delivery(const std::filesystem::path& output, const RenderOptions& options, const Recording* input)
    : Delivery(nullptr, output, options, input) {
    if (needsFfmpeg(type_))
        container_ = std::make_unique<Muxer>(*output_.temporary(), type_);
}

Delivery::Delivery(Recording* recording, const std::filesystem::path& output, const RenderOptions& options,
                   const Recording* input)
    : recording_(recording), options_(options), output_(output, options.overwrite),
      type_(outputType(output, options, input)) {
    if (output_.temporary() == nullptr && type_ != FileType::wav && type_ != FileType::raw)
        throw FileError(output_.file().name(), "a pipe takes WAV or raw audio; write a file, or pipe WAV to ffmpeg");
}

Delivery::Delivery(Recording& recording, std::vector<std::size_t> tracks, const std::filesystem::path& output,
                   const RenderOptions& options)
    : Delivery(&recording, output, options, &recording) {
    tracks_ = std::move(tracks);
    const bool changesLevel = options.episode.setsLevel();
    // An episode is measured and compared as it plays, without what edits hide.
    if (needsFfmpeg(type_))
        container_ = MovieRewriter::open(*output_.temporary(), type_, recording, tracks_,
                                         !options_.episode.needsWholeRecording(), options_.episode.isPublished());
    // Markers and the time reference count samples, so at another rate they are written anew.
    const AudioFormat asked = asAsked(recording.source().format);
    if (!container_ && asked.sampleRate != recording.source().format.sampleRate && recording.probed() == nullptr)
        metadata_ = descriptionOf(recording, tracks_.front()).metadataFor(type_, asked, warnings_);
    // A movie that keeps its boxes keeps its tags unread.
    else if (!container_ || changesLevel)
        metadata_ = std::exchange(recording.metadata(), {});
    if (recording.probed() != nullptr)
        for (Marker& marker : metadata_.tags.markers)
            marker.frame = marker.frame * asked.sampleRate / recording.source().format.sampleRate;
    dropUntrueTags();
    if (options_.episode.isPublished())
        std::erase_if(metadata_.tags.fields,
                      [](const Field& field) { return !namesTheWork(field) && field.name != "TIMECODE"; });
    if (!container_)
        openContainer();
    if (container_ && changesLevel)
        container_->noteLevelChange();
    if (container_ && options.episode.mix)
        container_->noteMix();
}

void Delivery::dropUntrueTags() {
    dropEncodingTags(metadata_);
    if (options_.episode.setsLevel() && dropLoudnessTags(metadata_))
        warnings_.emplace_back("the loudness tags were left out, because they are no longer true");
}

AudioFormat Delivery::asAsked(AudioFormat format) const {
    const Target target(options_.episode);
    format.askedBitRate = target.bitRate(format.channels);
    const int rate = target.sampleRate(format.sampleRate, type_ == FileType::mp3);
    if (rate == 0 || rate == format.sampleRate)
        return format;
    if (format.frames)
        format.frames = *format.frames * rate / format.sampleRate;
    format.sampleRate = rate;
    format.exactLength = false;
    format.waveFormat.clear();
    return format;
}

void Delivery::openContainer() {
    if (needsFfmpeg(type_)) {
        container_ = std::make_unique<Muxer>(*output_.temporary(), type_, *recording_, options_.episode.isPublished());
    } else if (tracks_.size() > 1 && !options_.episode.mix) {
        recording_->alignTracks(tracks_);
        AudioFormat format = asAsked(TrackJoiner::formatFor(*recording_->probed(), tracks_));
        std::unique_ptr<Sink> sink = openPlain(format);
        TemporaryFile& beside = output_.temporary() != nullptr
                                    ? *output_.temporary()
                                    : scratch_.emplace(std::filesystem::temp_directory_path() / "lull");
        container_ = std::make_unique<TrackJoiner>(beside, std::move(sink), format);
    }
}

Outlet Delivery::open(std::size_t track, const AudioFormat& input) {
    return openIn(track, input, true);
}

Outlet Delivery::open(const AudioFormat& input, const Description& description) {
    metadata_ = description.metadataFor(type_, asAsked(input), warnings_);
    dropUntrueTags();
    return openIn(0, input, true);
}

Outlet Delivery::openIn(std::size_t track, const AudioFormat& given, bool isCleaned) {
    const AudioFormat asked = isCleaned ? asAsked(given) : given;
    const double lufs = isCleaned ? Target(options_.episode).lufs.value_or(0) : 0;
    AudioFormat stored = asked;
    if (lufs < 0)
        stored.dialogueDb = std::max(static_cast<int>(std::lround(lufs)), playedDialogueDb);
    std::unique_ptr<Sink> sink = container_ ? container_->addAudio(track, stored, warnings_) : openPlain(stored);
    noteLostLayout(given, stored, lost_);
    if (stored.sampleRate != asked.sampleRate)
        warnings_.push_back("resampled from " + std::to_string(asked.sampleRate) + " to " +
                            std::to_string(stored.sampleRate) + " Hz, which is a rate that the output can store");
    if (isCleaned && options_.episode.kilobits > 0 && !stored.lossy)
        warnings_.emplace_back("the output is lossless, so it has no bit rate to set");
    // AC-3's dialogue level is applied where it cannot be kept, unless the loudness was asked for.
    const int gainDb = lufs < 0 ? 0 : stored.dialogueDb - given.dialogueDb;
    const int sampleRate = isCleaned && options_.episode.needsWholeRecording() ? stored.sampleRate : given.sampleRate;
    return {fitted(std::move(sink), sampleRate, gainDb, stored, warnings_), stored};
}

std::unique_ptr<Sink> Delivery::openPlain(AudioFormat& format) {
    if (const Probe* probe = recording_ != nullptr ? recording_->probed() : nullptr) {
        for (const Track& other : probe->tracks)
            if (const std::string name = describeLost(other); !name.empty())
                lost_.push_back(name);
        for (const std::size_t track : tracks_)
            if (!probe->tracksOf("audio")[track].name.empty())
                lost_.emplace_back("the track's name");
        if (probe->hasPicture() && (type_ == FileType::wav || type_ == FileType::rf64 || type_ == FileType::wave64))
            addTimeReference(*probe, recording_->startOf(tracks_.front()), format.sampleRate, metadata_);
    }
    // The raw format is the input's, which a mix or another rate does not keep.
    std::optional<RawFormat> raw = options_.raw;
    if (raw && (options_.episode.mix || Target(options_.episode).sampleRate(raw->sampleRate, false) > 0))
        raw = {raw->samples, format.sampleRate, format.channels};
    return openSink(output_, type_, raw, format, std::exchange(metadata_, {}), warnings_, lost_);
}

void Delivery::omit(std::size_t track) {
    if (container_)
        container_->omitAudio(track);
}

bool Delivery::keep(std::size_t track, const std::function<void()>& keepGoing) {
    // An audio format holds only the tracks that were picked.
    const bool hasPlace = container_ && (needsFfmpeg(type_) || std::ranges::count(tracks_, track) > 0);
    const bool isReadable = recording_->canRead(track);
    const bool isCopied = hasPlace && container_->canCopyAudio(track);
    if (!isReadable)
        warnings_.push_back("audio track " + std::to_string(track + 1) + " cannot be cleaned, and was " +
                            (isCopied ? "copied as it is" : "left out"));
    if (!isCopied && !(hasPlace && isReadable)) {
        omit(track);
        return false;
    }
    container_->restoreAudio(track);
    if (isCopied)
        return true;
    // The output cannot hold its codec, so it is decoded and stored in another.
    recording_->openTrack(track);
    Source& source = recording_->source();
    const Outlet outlet = openIn(track, source.format, false);
    constexpr std::size_t blockFrames = 8192;
    const auto width = static_cast<std::size_t>(source.format.channels);
    std::vector<double> block(blockFrames * width);
    while (const std::size_t frames = source.read(block.data(), blockFrames)) {
        outlet.sink->write(std::span(block).first(frames * width));
        keepGoing();
    }
    outlet.sink->finish();
    return true;
}

Warnings Delivery::finish(const std::function<void()>& keepGoing) {
    if (container_)
        container_->finish(tagsOf(metadata_), lost_, keepGoing);
    if (!lost_.empty())
        warnings_.push_back(printable("not kept in " + nameOf(type_) + ": " + join(distinct(lost_), ", ")));
    return std::move(warnings_);
}

} // namespace lull
