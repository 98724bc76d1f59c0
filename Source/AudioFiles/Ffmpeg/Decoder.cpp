#include "Source/AudioFiles/Ffmpeg/Decoder.h"

#include "Base/FileError.h"
#include "Base/Text.h"
#include "Source/AudioFiles/Chunks/PcmSource.h"
#include "Source/AudioFiles/Ffmpeg/Command.h"

#include <cmath>

namespace lull {

namespace {

std::string streamOf(const Track& track) {
    return "0:" + std::to_string(track.index);
}

Command decoding(const Probe& probe, const Track& track, int sampleRate) {
    Command command("ffmpeg", probe.file);
    command.addRecording(probe.file).add({"-map", streamOf(track), "-map_metadata", "-1", "-map_chapters", "-1"});
    // Where a recorder dropped audio, silence keeps what follows in sync.
    if (probe.hasTimeline())
        command.add({"-af", "aresample=async=1:min_hard_comp=0.04"});
    if (sampleRate != 0)
        command.add({"-ar", std::to_string(sampleRate)});
    command.add({"-c:a", "pcm_f64le", "-f", "wav", "pipe:1"});
    return command;
}

class FfmpegSource : public Source {
public:
    FfmpegSource(const Probe& probe, const Track& track, int sampleRate)
        : command_(decoding(probe, track, sampleRate)), pipe_(renamed(std::move(command_.start()), probe.file)) {
        if (recognise(pipe_) != FileType::wav) {
            command_.finish(ffmpegCannotRead, ffmpegReadingAdvice);
            throw NoAudio(probe.file);
        }
        const AudioFormat& decoded = pcm_.emplace(pipe_, FileType::wav).format;
        format.sampleRate = decoded.sampleRate;
        format.channels = decoded.channels;
        format.channelMask = decoded.channelMask;
        format.samples = track.samples;
        format.codec = track.codec;
        format.lossy = track.lossy;
        format.bitRate = track.lossy && track.bitRate <= 0 ? measureBitRate(probe, track) : track.bitRate;
        if (track.seconds > 0)
            format.frames = std::llround(track.seconds * format.sampleRate);
    }

    std::size_t read(double* samples, std::size_t frames) override {
        if (!pcm_)
            return 0;
        const std::size_t done = pcm_->read(samples, frames);
        if (done > 0)
            return done;
        pcm_.reset();
        if (const std::string complaint = command_.finish(ffmpegCannotRead, ffmpegReadingAdvice); !complaint.empty())
            warnings.push_back("the file is damaged or cut short (" + printable(complaint) +
                               "), and what is there was cleaned");
        if (command_.sawFormatChange())
            warnings.emplace_back("its rate or channels change part of the way through, and all of it was converted to "
                                  "those of its start");
        return 0;
    }

private:
    static File renamed(File file, const std::filesystem::path& name) {
        file.setName(name);
        return file;
    }

    Command command_;
    Input pipe_;
    std::optional<PcmSource> pcm_;
};

} // namespace

std::unique_ptr<Source> decodeWithFfmpeg(const Probe& probe, const Track& track, int sampleRate) {
    return std::make_unique<FfmpegSource>(probe, track, sampleRate);
}

Tags readTagsWithFfmpeg(const Probe& probe, int sampleRate) {
    Tags tags;
    tags.fields = probe.fields;
    for (const Chapter& chapter : probe.chapters)
        tags.markers.push_back({std::llround(std::max(chapter.start, 0.0) * sampleRate), chapter.title});
    for (const Track& cover : probe.tracksOf("cover")) {
        Command command("ffmpeg", probe.file);
        command.addRecording(probe.file).add({"-map", streamOf(cover), "-c", "copy", "-f", "image2pipe", "pipe:1"});
        Picture& picture = tags.pictures.emplace_back();
        picture.mimeType = "image/" + (cover.codec == "mjpeg" ? "jpeg" : cover.codec);
        picture.data = command.ask();
    }
    return tags;
}

} // namespace lull
