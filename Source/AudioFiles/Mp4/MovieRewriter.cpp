#include "Source/AudioFiles/Mp4/MovieRewriter.h"

#include "Base/DataError.h"
#include "Source/AudioFiles/Ffmpeg/Encoding.h"
#include "Source/AudioFiles/Metadata/UntrueTags.h"
#include "Source/AudioFiles/Mp4/AudioTrack.h"
#include "Source/AudioFiles/Mp4/Traces.h"

namespace lull {

namespace {

int pcmFrameBytes(const std::string& codec, int channels) {
    const std::optional<SampleFormat> samples = pcmFormatOf(codec);
    return samples ? samples->bytes * channels : 0;
}

mp4::Graft removalOf(const Probe& probe, std::size_t track) {
    const Track old = probe.tracksOf("audio")[track];
    return {.track = track, .oldFrameBytes = pcmFrameBytes(old.codec, old.channels)};
}

/// QuickTime reads all that an MP4 of the usual codecs holds. The reverse is not so.
bool becomesMov(const Recording& original, FileType type) {
    return type == FileType::mov && original.type() != FileType::mov && typeOfName(original.name()) != FileType::mov;
}

bool keepsItsBoxes(const Recording& original, FileType type) {
    const Probe* const probe = original.probed();
    if (probe == nullptr || probe->container != "mov")
        return false;
    if (becomesMov(original, type))
        return std::ranges::none_of(probe->tracks, [](const Track& track) {
            return track.codec == "av1" || track.codec == "vp9" || track.codec == "opus" || track.codec == "flac";
        });
    if (type == typeOfName(original.name()))
        return true;
    if (type == FileType::m4a && probe->hasPicture())
        return false;
    const bool isMp4 = type == FileType::mp4 || type == FileType::m4a;
    return type == FileType::mov || (isMp4 && original.type() != FileType::mov);
}

/// iTunes names its own items "----", and gives the name inside. Phones number theirs, and list the names apart.
void dropItems(mp4::Box* meta, bool (*isUntrue)(std::string_view)) {
    if (meta == nullptr)
        return;
    mp4::splitMeta(*meta);
    mp4::Box* const keys = meta->find("keys");
    if (mp4::Box* const items = meta->find("ilst"))
        items->remove([&](mp4::Box& item) {
            if (const mp4::Box* const name = item.type == "----" ? item.find("name") : nullptr)
                return isUntrue(slice(name->data, 4));
            const std::size_t number = ByteReader(item.type, Endian::big).u32();
            return keys != nullptr && number >= 1 && number <= keys->children(8).size() &&
                   isUntrue(keys->children()[number - 1].data);
        });
}

} // namespace

std::unique_ptr<MovieRewriter> MovieRewriter::open(TemporaryFile& output, FileType type, Recording& original,
                                                   const std::vector<std::size_t>& tracks, bool cleansHidden,
                                                   bool dropsTraces) {
    if (!keepsItsBoxes(original, type))
        return nullptr;
    try {
        Input input(File::openToRead(original.probed()->file));
        mp4::Movie movie(input);
        const std::vector<mp4::Box*> audio = movie.tracks("soun");
        if (audio.size() != original.trackCount())
            return nullptr;
        std::vector<mp4::Graft> grafts = dropsTraces ? mp4::removalsOfTimedData(movie) : std::vector<mp4::Graft>();
        bool hidesAudio = false;
        for (const std::size_t track : tracks) {
            grafts.push_back(removalOf(*original.probed(), track));
            hidesAudio = hidesAudio || mp4::hidesAudio(*audio[track], mp4::timescaleOf(movie.moov.at("mvhd")));
        }
        mp4::requireSeparable(movie, grafts);
        if (hidesAudio && cleansHidden)
            original.includeHiddenAudio();
        return std::make_unique<MovieRewriter>(output, type, original, std::move(input), std::move(movie), dropsTraces);
    } catch (const DataError&) {
        return nullptr; // ffmpeg may still make sense of it
    }
}

MovieRewriter::MovieRewriter(TemporaryFile& output, FileType type, Recording& original, Input input, mp4::Movie movie,
                             bool dropsTraces)
    : Container(output, dropsTraces), type_(type), original_(original), input_(std::move(input)),
      movie_(std::move(movie)) {}

std::unique_ptr<Sink> MovieRewriter::addAudio(std::size_t track, AudioFormat& format, Warnings& warnings) {
    format = chooseEncoding({.name = name(), .type = type_, .hasOriginal = true, .keepsBoxes = true}, format, warnings);
    return stage(track, format);
}

Input MovieRewriter::encode(const Audio& audio, const std::function<void()>& keepGoing) {
    const std::string& codec = audio.format.codec;
    const std::filesystem::path donor = store({});
    const bool needsMp4 = codec == "opus" || codec == "flac";
    Command command("ffmpeg", name());
    command.add({"-progress", "pipe:1"}).addInput("wav", audio.file);
    // On the old media's clock, the new encoder's run-in takes the place of the old one's.
    addEncoder(command, "0", audio.format, original_.includesHiddenAudio());
    command.add({"-fflags", "+bitexact", "-strict", "experimental"});
    command.addOutput(pcmFormatOf(codec) || (type_ == FileType::mov && !needsMp4) ? "mov" : "mp4", donor);
    command.run([&](std::string_view) { keepGoing(); }, ffmpegCannotWrite, ffmpegWritingAdvice);
    return Input(File::openToRead(donor));
}

void MovieRewriter::dropUntrueTags() {
    for (mp4::Box* meta : {movie_.moov.find("meta"), movie_.moov.find("udta/meta")}) {
        dropItems(meta, isEncodingField);
        if (changesLevel_)
            dropItems(meta, isLoudnessField);
    }
    for (const Audio& audio : audio_)
        if (mp4::Box* const userData = movie_.tracks("soun")[audio.track]->find("udta"); userData && changesLevel_)
            userData->remove([](const mp4::Box& box) { return box.type == "ludt"; });
}

void MovieRewriter::finish(const Tags& /*tags*/, std::vector<std::string>& /*lost*/,
                           const std::function<void()>& keepGoing) {
    const Probe& probe = *original_.probed();
    std::deque<Input> donors;
    std::vector<mp4::Graft> grafts = dropsTraces_ ? mp4::removalsOfTimedData(movie_) : std::vector<mp4::Graft>();
    for (const std::size_t track : omitted_)
        grafts.push_back(removalOf(probe, track));
    for (const Audio& audio : audio_) {
        const Track old = probe.tracksOf("audio")[audio.track];
        mp4::Graft& graft = grafts.emplace_back(removalOf(probe, audio.track));
        graft.donor = &donors.emplace_back(encode(audio, keepGoing));
        graft.newFrameBytes = pcmFrameBytes(audio.format.codec, audio.format.channels);
        graft.keepsChannels = !isMix_ || audio.format.channels == old.channels;
        graft.keepsDescription = graft.newFrameBytes > 0 && graft.keepsChannels && audio.format.codec == old.codec;
        if (!original_.includesHiddenAudio())
            graft.startSeconds = original_.startOf(audio.track);
    }
    try {
        dropUntrueTags();
        if (dropsTraces_)
            mp4::dropTraces(movie_);
        const std::string fileType = becomesMov(original_, type_) ? "qt  " + big(0x200, 4) + "qt  " : "";
        mp4::writeGrafted(input_, movie_, grafts, fileType, output_.file(), keepGoing);
        requireWhole();
    } catch (const DataError& error) {
        throw FileError(name(), "cannot be written: " + std::string(error.what()) + "; write MKV or WAV instead");
    }
}

void MovieRewriter::requireWhole() {
    Input written(File::openToRead(output_.path()));
    mp4::Movie made(written);
    const std::uint64_t timescale = mp4::timescaleOf(made.moov.at("mvhd"));
    const auto frames = [](mp4::Movie& movie) {
        std::uint64_t count = 0;
        for (mp4::Box* track : movie.tracks("vide"))
            count += track->at(mp4::sampleTablePath).at("stsz").field(8, 4);
        return count;
    };
    const std::vector<mp4::Box*> tracks = made.tracks("soun");
    if (frames(made) != frames(movie_) || tracks.size() + omitted_.size() != original_.trackCount())
        throw DataError("its tracks are not the input's");
    for (const Audio& audio : audio_) {
        mp4::Box& track = *tracks[placeOf(audio)];
        mp4::Box& old = *movie_.tracks("soun")[audio.track];
        if (mp4::mediaSeconds(track) < audio.seconds() - syncSlackSeconds)
            throw DataError("ffmpeg left its audio unfinished");
        if (frames(made) > 0)
            requireInStep(mp4::playingSeconds(track, timescale) - mp4::playingSeconds(old, timescale),
                          syncSlackSeconds);
    }
}

} // namespace lull
