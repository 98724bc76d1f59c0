#include "Source/AudioFiles/Ffmpeg/Muxer.h"

#include "Base/Text.h"
#include "Source/AudioFiles/Ffmpeg/Encoding.h"
#include "Source/AudioFiles/Ffmpeg/FrameOrder.h"
#include "Source/AudioFiles/Ffmpeg/Losses.h"
#include "Source/AudioFiles/Metadata/UntrueTags.h"

namespace lull {

namespace {

constexpr double opusDelaySeconds = 0.0065;

const char* muxerOf(FileType type) {
    switch (type) {
    case FileType::m4a:
        return "ipod";
    case FileType::mov:
        return "mov";
    case FileType::matroska:
        return "matroska";
    case FileType::webm:
        return "webm";
    default:
        return "mp4";
    }
}

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : untilNul(text)) {
        if (std::string_view("=;#\\\n\r").find(letter) != std::string_view::npos)
            result += '\\';
        result += letter;
    }
    // Some versions take even an escaped backslash before the newline to continue the line.
    return result.ends_with('\\') ? result + ' ' : result;
}

/// ffmpeg keeps one value for each name.
std::vector<Field> joinedByName(const std::vector<Field>& fields) {
    std::vector<Field> joined;
    for (const Field& field : fields) {
        if (const auto same = std::ranges::find(joined, field.name, &Field::name); same != joined.end())
            same->value += "; " + field.value;
        else
            joined.push_back(field);
    }
    return joined;
}

/// The fields and markers in ffmpeg's metadata format. An MP4's first chapter starts at 0, and so needs a lead-in.
std::string metadataFile(const Tags& tags, const AudioFormat& format, bool needsLeadIn) {
    std::string text = ";FFMETADATA1\n";
    for (const auto& [name, value] : joinedByName(tags.fields))
        text += escaped(ffmpegName(name)) + "=" + escaped(value) + "\n";
    std::vector<Marker> markers = tags.markers;
    std::ranges::sort(markers, {}, &Marker::frame);
    if (needsLeadIn && !markers.empty() && markers.front().frame > 0)
        markers.insert(markers.begin(), Marker());
    for (std::size_t i = 0; i < markers.size(); ++i) {
        const std::int64_t start = markers[i].frame;
        const std::int64_t end = i + 1 < markers.size() ? markers[i + 1].frame : format.frames.value_or(start);
        text += "[CHAPTER]\nTIMEBASE=1/" + std::to_string(format.sampleRate) + "\nSTART=" + std::to_string(start) +
                "\nEND=" + std::to_string(std::max(start, end)) + "\ntitle=" + escaped(markers[i].label) + "\n";
    }
    return text;
}

} // namespace

Muxer::Muxer(TemporaryFile& output, FileType type, Recording& recording, bool dropsTraces)
    : Container(output, dropsTraces), type_(type), recording_(&recording),
      original_(keepsTracks(recording) ? recording.probed() : nullptr) {
    if (original_ != nullptr) {
        audioTracks_ = original_->tracksOf("audio");
        chooseCopies();
    }
}

Muxer::Muxer(TemporaryFile& output, FileType type) : Container(output), type_(type) {
    requireEncoder({.name = name()}, type == FileType::webm ? "opus" : "aac");
}

bool Muxer::keepsTracks(const Recording& recording) {
    return recording.probed() != nullptr && (recording.probed()->hasTimeline() || recording.trackCount() > 1);
}

/// Only ffmpeg knows which codecs each container takes, so it is given a moment of the track to copy.
bool Muxer::takesCopyOf(const Track& track) const {
    const TemporaryFile trial(output_.target());
    Command command("ffmpeg", name());
    command.add({"-fflags", "+genpts"}).addRecording(original_->file, original_->container);
    command.add({"-map", "0:" + std::to_string(track.index), "-c", "copy", "-t", "0.2", "-strict", "unofficial"});
    try {
        command.addOutput(muxerOf(type_), trial.path()).ask();
        return true;
    } catch (const FfmpegRefusal&) {
        return false;
    }
}

void Muxer::chooseCopies() {
    for (const Track& track : original_->tracks) {
        const bool isPicture = track.kind == "video" && type_ != FileType::m4a;
        bool fits = track.kind == "attachment" ? type_ == FileType::matroska
                                               : (isPicture || track.kind == "subtitle") && takesCopyOf(track);
        // Browsers record H.264 into files that they call WebM, which are Matroska.
        if (isPicture && !fits && type_ == FileType::webm && typeOfName(original_->file) == FileType::webm) {
            type_ = FileType::matroska;
            fits = takesCopyOf(track);
        }
        if (isPicture && !fits)
            throw FileError(name(), nameOf(type_) + " cannot hold the " + track.codec + " picture as it is; write " +
                                        (type_ == FileType::matroska ? "MOV" : "MKV") + ", or WAV for the sound alone");
        if (isPicture)
            requireTrimKept(track);
        if (fits)
            copied_.push_back(track.index);
    }
}

/// A trim without encoding only tells players to hide some frames. ffmpeg can pass that on only for an MP4's start.
void Muxer::requireTrimKept(const Track& picture) const {
    // Phones hide a frame or two at the ends of a clip that nobody has trimmed.
    constexpr std::int64_t harmlessFrames = 2;
    const Extent& extent = recording_->extents().at(picture.index);
    if (extent.hiddenLater > harmlessFrames || (isMatroska() && extent.hiddenAtStart > harmlessFrames))
        throw FileError(name(), "would show the frames that were cut out of the input, which " + nameOf(type_) +
                                    " cannot hide here; write the input's own format, or WAV for the sound alone");
}

bool Muxer::losesEncoderDelay() const noexcept {
    return isMatroska() && (original_ == nullptr || !original_->knowsEncoderDelay);
}

/// Such a track starts with its first encoder's run-in, which the new encoder's can replace.
bool Muxer::dropsRunIn(const std::string& codec) const {
    return losesEncoderDelay() && original_ != nullptr &&
           (codec == "ac3" || codec == "eac3" || (codec == "aac" && original_->container == "matroska"));
}

std::unique_ptr<Sink> Muxer::addAudio(std::size_t track, AudioFormat& format, Warnings& warnings) {
    if (audio_.empty())
        given_ = format;
    format = chooseEncoding({.name = name(),
                             .type = type_,
                             .hasOriginal = original_ != nullptr,
                             .losesRunIn = losesEncoderDelay() && !dropsRunIn(format.codec)},
                            format, warnings);
    return stage(track, format);
}

std::map<int, std::size_t> Muxer::addInputs(Command& command, const Tags& tags,
                                            const std::function<void()>& keepGoing) {
    for (const Audio& audio : audio_) {
        // Players take Opus's delay off its timestamps, to which old versions do not add it.
        const double delay = losesEncoderDelay() && audio.format.codec == "opus" ? opusDelaySeconds : 0;
        if (original_ != nullptr)
            command.add({"-itsoffset", fixed(recording_->startOf(audio.track) + delay, 6)});
        command.addInput("wav", audio.file);
    }
    if (original_ == nullptr) {
        command.addInput("ffmetadata", store(metadataFile(tags, given_, !isMatroska())));
        return {};
    }
    command.add({"-fflags", "+genpts"}).addRecording(original_->file, original_->container);
    std::map<int, std::size_t> reordered;
    for (const Track& picture : original_->tracksOf("video")) {
        if (!lacksTimesOfShowing(*original_, picture) || std::ranges::count(copied_, picture.index) == 0)
            continue;
        copyWithTimesOfShowing(*original_, picture, orderedPictures_.emplace_back(output_.target()), keepGoing);
        command.addInput("mov", orderedPictures_.back().path());
        reordered[picture.index] = audio_.size() + orderedPictures_.size();
    }
    return reordered;
}

void Muxer::clearUntrueTags(Command& command, const std::string& option, const std::vector<std::string>& names) const {
    for (const std::string& tag : names)
        if (isEncodingField(tag) || (changesLevel_ && isLoudnessField(tag)))
            command.add({option, tag + "="});
}

std::vector<Track> Muxer::mapTracks(Command& command, const std::map<int, std::size_t>& reordered,
                                    std::vector<std::string>& lost) const {
    const auto encode = [&](const Audio& audio, const std::string& stream) {
        command.add({"-map", std::to_string(&audio - audio_.data()) + ":0"});
        addEncoder(command, stream, audio.format, dropsRunIn(audio.format.codec));
    };
    if (original_ == nullptr) {
        encode(audio_.front(), "0");
        return {Track()};
    }
    std::vector<Track> kept;
    std::size_t nextAudio = 0;
    const std::string input = std::to_string(audio_.size());
    for (const Track& track : original_->tracks) {
        const std::string stream = std::to_string(kept.size());
        const bool isAudio = track.kind == "audio";
        const std::size_t number = isAudio ? nextAudio++ : audioTracks_.size();
        if (std::ranges::find(omitted_, number) != omitted_.end())
            continue;
        if (const auto added = std::ranges::find(audio_, number, &Audio::track); added != audio_.end()) {
            encode(*added, stream);
            clearUntrueTags(command, "-metadata:s:" + stream, track.tagNames);
        } else if (reordered.contains(track.index)) {
            command.add({"-map", std::to_string(reordered.at(track.index)) + ":0", "-c:" + stream, "copy"});
        } else if (isAudio || std::ranges::find(copied_, track.index) != copied_.end()) {
            command.add({"-map", input + ":" + std::to_string(track.index), "-c:" + stream, "copy"});
            if (const std::vector<Jump> jumps = recording_->jumpsOf(track); !jumps.empty()) {
                // Version 5 gives the filter packets in the output's ticks, but tells it the input's.
                const int ticks = isMatroska() ? 1000 : isAudio ? track.sampleRate : 90000;
                command.add(
                    {"-time_base:" + stream, "1/" + std::to_string(ticks), "-bsf:" + stream, packetMover(jumps)});
            }
        } else {
            if (const std::string description = describeLost(track); !description.empty())
                lost.push_back(description);
            continue;
        }
        command.add({"-map_metadata:s:" + stream, input + ":s:" + std::to_string(track.index), "-disposition:" + stream,
                     track.disposition});
        if (!track.name.empty())
            command.add({"-metadata:s:" + stream, "title=" + track.name});
        kept.push_back(track);
    }
    return kept;
}

void Muxer::mapTags(Command& command, const Tags& tags, bool hasCovers) const {
    const std::string described = std::to_string(audio_.size());
    command.add(
        {"-map_metadata:g", dropsTraces_ ? "-1" : described, "-map_chapters", described, "-fflags", "+bitexact"});
    std::vector<std::string> names{"iTunSMPB"};
    for (const Field& field : original_ != nullptr ? original_->fields : std::vector<Field>())
        names.push_back(field.name);
    clearUntrueTags(command, "-metadata", names);
    for (const auto& [tag, value] : joinedByName(tags.fields))
        if (dropsTraces_ || (original_ == nullptr ? value.ends_with('\\') // see escaped()
                                                  : std::ranges::count(tags.fields, tag, &Field::name) > 1))
            command.add({"-metadata", ffmpegName(tag) + "=" + value});
    if (isMatroska())
        return;
    // Phones and cameras name their tags as they like, as in com.apple.quicktime.make. The way to store those has no
    // place for cover art.
    const bool namesItsTags =
        (original_ != nullptr && (original_->namesItsTags || !original_->isWritable())) ||
        std::ranges::any_of(tags.fields, [](auto& field) { return field.name.starts_with("COM."); });
    command.add({"-movflags", namesItsTags && !hasCovers ? "+faststart+use_metadata_tags" : "+faststart"});
    command.add({"-strict", "unofficial"}); // or it drops a phone's Dolby Vision
}

void Muxer::finish(const Tags& tags, std::vector<std::string>& lost, const std::function<void()>& keepGoing) {
    // The inputs are the audio tracks, the original or its metadata, any pictures put in order, and the cover art.
    Command command("ffmpeg", name());
    command.add({"-copyts", "-progress", "pipe:1"});
    const std::map<int, std::size_t> reordered = addInputs(command, tags, keepGoing);

    std::vector<const Picture*> covers;
    for (const Picture& picture : tags.pictures)
        if (type_ != FileType::webm && type_ != FileType::mov &&
            (picture.data.starts_with("\x89PNG") || picture.data.starts_with("\xFF\xD8")))
            covers.push_back(&picture);
    const auto isPng = [](const Picture* cover) { return cover->data.starts_with("\x89PNG"); };
    if (!isMatroska())
        for (const Picture* cover : covers)
            command.addInput(isPng(cover) ? "png_pipe" : "jpeg_pipe", store(cover->data));

    const std::vector<Track> kept = mapTracks(command, reordered, lost);
    std::size_t streams = kept.size();
    for (std::size_t i = 0; i < covers.size(); ++i) {
        const std::string stream = std::to_string(streams++);
        const std::string kind = isPng(covers[i]) ? "png" : "jpeg";
        if (isMatroska())
            command.add({"-attach", Command::urlOf(store(covers[i]->data)), "-metadata:s:" + stream,
                         "mimetype=image/" + kind, "-metadata:s:" + stream, "filename=cover." + kind});
        else
            command.add({"-map", std::to_string(audio_.size() + 1 + reordered.size() + i) + ":0", "-c:" + stream,
                         "copy", "-disposition:" + stream, "attached_pic"});
    }

    mapTags(command, tags, !covers.empty());
    if (original_ != nullptr && !original_->isWritable()) // a broadcast's clock starts anywhere
        command.add({"-output_ts_offset", fixed(-original_->startSeconds, 6)});
    command.addOutput(muxerOf(type_), output_.path());
    command.run([&](std::string_view) { keepGoing(); }, ffmpegCannotWrite, ffmpegWritingAdvice);
    const Probe made = probe(output_.path(), name());
    requireWhole(kept, made);
    noteLost(missingFrom(made, tags, given_.sampleRate), lost);
    noteLostNames(kept, made, lost);
}

/// ffmpeg's word is not enough: it has reported success after failed writes, and it mends times in its own way.
void Muxer::requireWhole(const std::vector<Track>& kept, const Probe& made) const {
    Extents extents = measureTracks(made, name());
    const auto unfinished = [&] {
        return FileError(name(), "cannot be written: ffmpeg left it unfinished; check the disk, and try again");
    };
    const std::vector<Track> tracks = made.tracksOf("audio");
    for (const Audio& audio : audio_) {
        const std::size_t place = original_ != nullptr ? placeOf(audio) : 0;
        const Extent extent = place < tracks.size() ? extents[tracks[place].index] : Extent();
        if (place >= tracks.size() || extent.end - extent.start < audio.seconds() - syncSlackSeconds - extent.lastStep)
            throw unfinished();
    }

    const auto picture = std::ranges::find(kept, "video", &Track::kind);
    if (picture == kept.end())
        return;
    if (made.tracks.size() < kept.size())
        throw unfinished();
    const Extents& given = recording_->extents();
    const double shift = extents[static_cast<int>(picture - kept.begin())].start - given.at(picture->index).start;
    for (std::size_t place = 0; place < kept.size(); ++place) {
        const Extent& was = given.at(kept[place].index);
        const Extent& is = extents[static_cast<int>(place)];
        const bool isPicture = kept[place].kind == "video";
        if (isPicture && (is.packets < was.packets || is.packets > was.packets + was.hiddenAtStart + was.hiddenLater))
            throw FileError(name(), "would have " + std::to_string(is.packets) + " frames where the input has " +
                                        std::to_string(was.packets) + "; write WAV for the sound alone");
        if ((isPicture || kept[place].kind == "audio") && was.packets > 0)
            requireInStep(is.end - shift - was.end, syncSlackSeconds + std::max(was.lastStep, is.lastStep));
    }
}

} // namespace lull
