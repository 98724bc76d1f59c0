#pragma once

#include "Source/AudioFiles/Ffmpeg/Probe.h"

#include <deque>
#include <functional>

namespace lull {

class Command;

/// Makes an M4A, MP4, MOV, Matroska or WebM file of cleaned audio, and of the picture and the rest of the original.
/// The audio waits in temporary files beside the output until every track is done.
class Muxer {
public:
    /// `original` is the input as ffprobe sees it, or null if it is a plain audio file. Throws FileError if the type
    /// cannot hold its picture.
    Muxer(TemporaryFile& output, FileType type, const Probe* original);

    /// Whether the output has the original's tracks. If not, it has one audio track, which must be added.
    [[nodiscard]] bool keepsTracks() const noexcept { return original_ != nullptr; }

    /// Replaces one of the original's audio tracks, counted from 0. Changes the format to what will be stored.
    std::unique_ptr<Sink> addAudio(std::size_t track, AudioFormat& format, Warnings& warnings);
    /// An audio track that is neither replaced nor omitted is copied.
    void omitAudio(std::size_t track) { omitted_.push_back(track); }
    [[nodiscard]] bool canCopyAudio(std::size_t track) const { return takesCopyOf(audioTracks_[track]); }
    /// For audio whose level has changed.
    void dropLoudnessTags() noexcept { dropsLoudnessTags_ = true; }

    /// Runs ffmpeg, and calls `keepGoing` about twice a second meanwhile. Adds to `lost` what did not fit.
    void finish(const Tags& tags, std::vector<std::string>& lost, const std::function<void()>& keepGoing);

private:
    struct Audio {
        std::size_t track = 0;
        std::filesystem::path file;
        AudioFormat format;
        /// The track starts with its first encoder's run-in, which the new encoder's must replace.
        bool dropsRunIn = false;
    };

    [[nodiscard]] bool isMatroska() const noexcept { return type_ == FileType::matroska || type_ == FileType::webm; }
    [[nodiscard]] bool losesEncoderDelay() const noexcept;
    [[nodiscard]] double startTime(std::size_t number) const;
    [[nodiscard]] bool hasEncoder(const std::string& codec) const;
    [[nodiscard]] bool canStore(const std::string& codec) const;
    [[nodiscard]] std::string defaultCodec(const AudioFormat& format) const;
    [[nodiscard]] bool takesCopyOf(const Track& track) const;
    void chooseCopies();
    std::filesystem::path store(std::string_view bytes);
    void encodeAudio(Command& command, std::size_t number, const std::string& stream) const;
    /// Returns the original's tracks that the output then has, in order.
    std::vector<Track> mapTracks(Command& command, std::vector<std::string>& lost) const;
    void clearLoudnessTags(Command& command, const std::string& option) const;
    void requireWhole(const Probe& made, const Extents& extents) const;

    TemporaryFile& output_;
    FileType type_;
    const Probe* original_;
    std::vector<Track> audioTracks_;
    /// The indexes of the other tracks that are kept.
    std::vector<int> copied_;
    std::vector<Audio> audio_;
    std::vector<std::size_t> omitted_;
    bool dropsLoudnessTags_ = false;
    std::deque<TemporaryFile> parts_;
};

} // namespace lull
