#pragma once

#include "Source/AudioFiles/Recording.h"

#include <deque>
#include <functional>

namespace lull {

/// An output that is put together once all of its audio tracks are done. Until then they wait in temporary files
/// beside it. Tracks are counted from 0, among the recording's audio tracks.
class Container {
public:
    /// With `dropsTraces`, nothing of the original's is copied that may tell where, or with what, it was made.
    explicit Container(TemporaryFile& output, bool dropsTraces = false) : output_(output), dropsTraces_(dropsTraces) {}
    virtual ~Container() = default;

    /// Replaces a track. Changes the format to what will be stored, which the sink must be given.
    virtual std::unique_ptr<Sink> addAudio(std::size_t track, AudioFormat& format, Warnings& warnings) = 0;
    /// A track that is neither replaced nor omitted is copied, if this allows it.
    [[nodiscard]] virtual bool canCopyAudio(std::size_t track) const = 0;
    void omitAudio(std::size_t track) { omitted_.push_back(track); }
    /// Takes back addAudio() or omitAudio().
    void restoreAudio(std::size_t track);
    /// Tags that state the loudness will no longer be true.
    void noteLevelChange() noexcept { changesLevel_ = true; }
    /// A track then has one channel, and may end later than it did.
    void noteMix() noexcept { isMix_ = true; }

    /// Writes the output, checks it against the input, and adds to `lost` what did not fit. Calls `keepGoing` at least
    /// twice a second meanwhile.
    virtual void finish(const Tags& tags, std::vector<std::string>& lost, const std::function<void()>& keepGoing) = 0;

protected:
    struct Audio {
        std::size_t track = 0;
        /// A WAV file.
        std::filesystem::path file;
        AudioFormat format;

        [[nodiscard]] double seconds() const;
    };

    /// More than encoders add to the end of a track.
    static constexpr double syncSlackSeconds = 0.25;

    [[nodiscard]] const std::filesystem::path& name() const noexcept { return output_.file().name(); }
    std::unique_ptr<Sink> stage(std::size_t track, const AudioFormat& format);
    /// Returns the path of a temporary file with this content.
    std::filesystem::path store(std::string_view bytes);
    /// Its number among the output's audio tracks.
    [[nodiscard]] std::size_t placeOf(const Audio& audio) const;
    /// Throws if a track ends so much later or earlier than it did in the input.
    void requireInStep(double lateSeconds, double slackSeconds) const;

    TemporaryFile& output_;
    const bool dropsTraces_;
    std::vector<Audio> audio_;
    std::vector<std::size_t> omitted_;
    bool changesLevel_ = false;
    bool isMix_ = false;

private:
    std::deque<TemporaryFile> parts_;
};

} // namespace lull
