#pragma once

#include "Source/AudioFiles/Audio.h"

#include <map>

namespace lull {

/// One stream of a file, as ffprobe sees it.
struct Track {
    int index = 0;
    /// audio, video, subtitle, attachment or data; or "cover" for a still picture.
    std::string kind;
    std::string codec;
    std::string codecTag;
    /// In the form that ffmpeg's -disposition takes.
    std::string disposition;
    int sampleRate = 0;
    SampleFormat samples;
    bool lossy = false;
    int bitRate = 0;
    double seconds = 0;
    /// Whether `seconds` leaves out what an edit list hides.
    bool isTrimmable = false;
    /// What an editor shows for it, if anything.
    std::string name;
};

struct Chapter {
    double start = 0;
    std::string title;
};

struct Probe {
    std::filesystem::path file;
    /// ffmpeg's name for the container's family: "mov", "matroska", "ogg".
    std::string container;
    /// How sure ffmpeg is of that, up to 100.
    int certainty = 0;
    double startSeconds = 0;
    std::vector<Track> tracks;
    std::vector<Field> fields;
    std::vector<Chapter> chapters;
    /// Whether ffmpeg is version 6 or later. Earlier ones do not allow for an encoder's delay in Matroska.
    bool knowsEncoderDelay = false;

    [[nodiscard]] std::vector<Track> tracksOf(std::string_view kind) const;
    /// Whether its tracks are placed by timestamps, and not just played from the start.
    [[nodiscard]] bool hasTimeline() const { return isWritable() || !tracksOf("video").empty(); }
    [[nodiscard]] bool isWritable() const { return container == "mov" || container == "matroska"; }
};

/// What to call a track that is left out. Empty for audio, and for those whose content travels as tags.
std::string describeLost(const Track& track);

/// Errors name `subject`.
Probe probe(const std::filesystem::path& file, const std::filesystem::path& subject);

/// The time in seconds of the first sample that a player plays.
double firstSampleTime(const Probe& probe, const Track& track);

/// What the packets of a track add up to, without those that players are told to hide.
struct Extent {
    double seconds = 0;
    double bytes = 0;
};

/// By track index.
using Extents = std::map<int, Extent>;

/// `interval` is as for ffprobe's -read_intervals. Errors name `subject`.
Extents measureTracks(const std::filesystem::path& file, const std::filesystem::path& subject,
                      const char* interval = "%");

/// For a track that states none.
int measureBitRate(const Probe& probe, const Track& track);

/// Between the names of fields in Tags and those that ffmpeg uses.
std::string fieldName(std::string_view ffmpegName);
std::string ffmpegName(std::string_view fieldName);

} // namespace lull
