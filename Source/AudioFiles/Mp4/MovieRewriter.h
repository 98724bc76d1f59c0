#pragma once

#include "Source/AudioFiles/Container.h"
#include "Source/AudioFiles/Mp4/Graft.h"

namespace lull {

/// Makes a MOV, MP4 or M4A file from one of its own kind, and changes only the cleaned tracks. So it keeps whatever a
/// camera wrote, known to Lull and ffmpeg or not.
class MovieRewriter final : public Container {
public:
    /// Null where that cannot be done: for another kind of file, or one that is in fragments or damaged. Where edits
    /// hide some audio and `cleansHidden` is set, the recording is told to give that too, and the edits stay.
    static std::unique_ptr<MovieRewriter> open(TemporaryFile& output, FileType type, Recording& original,
                                               const std::vector<std::size_t>& tracks, bool cleansHidden,
                                               bool dropsTraces);

    MovieRewriter(TemporaryFile& output, FileType type, Recording& original, Input input, mp4::Movie movie,
                  bool dropsTraces);

    std::unique_ptr<Sink> addAudio(std::size_t track, AudioFormat& format, Warnings& warnings) override;
    [[nodiscard]] bool canCopyAudio(std::size_t /*track*/) const override { return true; }
    void finish(const Tags& tags, std::vector<std::string>& lost, const std::function<void()>& keepGoing) override;

private:
    /// Returns a file that holds the track alone.
    Input encode(const Audio& audio, const std::function<void()>& keepGoing);
    void dropUntrueTags();
    void requireWhole();

    FileType type_;
    Recording& original_;
    Input input_;
    mp4::Movie movie_;
};

} // namespace lull
