#pragma once

#include "Engine/AlignedStream.h"
#include "Source/AudioFiles/Recording.h"
#include "Source/Render/Progress.h"

#include <algorithm>
#include <cmath>

namespace lull {

/// Takes one audio track from a source through the engine to a sink, and keeps the engine for the next one.
class TrackCleaner {
public:
    TrackCleaner(std::shared_ptr<const Model> model, RenderOptions options);

    [[nodiscard]] const RenderOptions& options() const noexcept { return options_; }
    /// The channels of the last track that were cleaned.
    [[nodiscard]] const std::vector<std::size_t>& chosen() const noexcept { return chosen_; }

    /// `stored` is what the sink makes of the samples.
    RenderResult clean(const std::filesystem::path& name, Source& source, Sink& sink, const AudioFormat& stored,
                       const Observer& observe, Progress& progress);

private:
    struct Meters;

    void prepare(const std::filesystem::path& name, const AudioFormat& format);
    /// Copies the chosen channels of some frames of `waiting_`.
    void gather(std::size_t firstFrame, std::size_t frames, std::vector<float>& chosen) const;
    /// Puts `cleaned_` in place of the chosen channels at the start of `waiting_`, and returns those frames.
    std::span<const double> merge(std::size_t frames, Meters& meters);

    std::shared_ptr<const Model> model_;
    RenderOptions options_;
    std::unique_ptr<AlignedStream> engine_;
    /// False after a track that failed part of the way through.
    bool isAtRest_ = false;
    std::size_t width_ = 0;
    std::vector<std::size_t> chosen_;
    /// Every channel of the frames that the engine has not given back yet.
    std::vector<double> waiting_;
    std::vector<float> original_;
    std::vector<float> cleaned_;
};

/// The audio tracks that are wanted, or all that can be read if none is named. Leaves the recording at the first of
/// them.
std::vector<std::size_t> pickTracks(Recording& recording, const std::vector<int>& wanted);

/// A sample that can be squared and summed.
inline float measurable(double sample) noexcept {
    constexpr double largest = 1e10;
    return std::abs(sample) < largest ? static_cast<float>(sample) : 0.0F;
}

} // namespace lull
