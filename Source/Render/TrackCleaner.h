#pragma once

#include "Engine/AlignedStream.h"
#include "Source/AudioFiles/Audio.h"
#include "Source/Render/NoiseMeter.h"
#include "Source/Render/Renderer.h"

namespace lull {

/// Takes one audio track from a source through the engine to a sink, and keeps the engine for the next one.
class TrackCleaner {
public:
    TrackCleaner(std::shared_ptr<const Model> model, const RenderOptions& options);

    /// `stored` is what the sink makes of the samples. `job` is told of each block.
    RenderResult clean(const std::filesystem::path& name, Source& source, Sink& sink, const AudioFormat& stored,
                       const RenderJob& job);

private:
    void prepare(const std::filesystem::path& name, const AudioFormat& format);
    /// Copies the chosen channels of some frames of `waiting_`.
    void gather(std::size_t firstFrame, std::size_t frames, std::vector<float>& chosen) const;
    /// Puts `cleaned_` in place of the chosen channels at the start of `waiting_`, and returns those frames.
    std::span<const double> merge(std::size_t frames, NoiseMeter& meter);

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

} // namespace lull
