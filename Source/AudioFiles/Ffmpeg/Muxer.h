#pragma once

#include "Source/AudioFiles/Container.h"

namespace lull {

class Command;

/// Has ffmpeg make an M4A, MP4, MOV, Matroska or WebM file of cleaned audio, and of the picture and the rest of the
/// recording.
class Muxer final : public Container {
public:
    /// Throws FileError if the type cannot hold the recording's picture as it plays.
    Muxer(TemporaryFile& output, FileType type, Recording& recording, bool dropsTraces);
    /// For a new work, of one audio track. Throws FileError if there is no ffmpeg.
    Muxer(TemporaryFile& output, FileType type);

    /// Whether the output of this recording has its tracks. If not, it has one audio track, which must be added.
    static bool keepsTracks(const Recording& recording);

    std::unique_ptr<Sink> addAudio(std::size_t track, AudioFormat& format, Warnings& warnings) override;
    [[nodiscard]] bool canCopyAudio(std::size_t track) const override { return takesCopyOf(audioTracks_[track]); }
    void finish(const Tags& tags, std::vector<std::string>& lost, const std::function<void()>& keepGoing) override;

private:
    [[nodiscard]] bool isMatroska() const noexcept { return type_ == FileType::matroska || type_ == FileType::webm; }
    [[nodiscard]] bool losesEncoderDelay() const noexcept;
    [[nodiscard]] bool dropsRunIn(const std::string& codec) const;
    [[nodiscard]] bool takesCopyOf(const Track& track) const;
    void chooseCopies();
    void requireTrimKept(const Track& picture) const;
    /// Returns which input holds each picture that had to be put in order, by its index.
    std::map<int, std::size_t> addInputs(Command& command, const Tags& tags, const std::function<void()>& keepGoing);
    /// Returns the original's tracks that the output then has, in order.
    std::vector<Track> mapTracks(Command& command, const std::map<int, std::size_t>& reordered,
                                 std::vector<std::string>& lost) const;
    void mapTags(Command& command, const Tags& tags, bool hasCovers) const;
    void clearUntrueTags(Command& command, const std::string& option, const std::vector<std::string>& names) const;
    void requireWhole(const std::vector<Track>& kept, const Probe& made) const;

    FileType type_;
    /// Null for a new work.
    Recording* recording_ = nullptr;
    /// As the audio was given, whose frames the markers count.
    AudioFormat given_;
    /// Null unless its tracks are kept.
    const Probe* original_ = nullptr;
    std::vector<Track> audioTracks_;
    /// The indexes of the other tracks that are kept.
    std::vector<int> copied_;
    std::deque<TemporaryFile> orderedPictures_;
};

} // namespace lull
