#pragma once

#include "Base/FileError.h"
#include "Engine/Model.h"
#include "Engine/Settings.h"
#include "Source/AudioFiles/FileType.h"
#include "Source/AudioFiles/Pcm.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lull {

struct RenderOptions {
    Settings settings;
    Precision precision = Precision::automatic;
    /// Replace an existing output. An output that is the input, through a link too, is refused whatever this says.
    bool overwrite = false;
    /// The channels to clean, counted from 0; the others are copied exactly. Empty means all.
    std::vector<int> onlyChannels;
    /// The output's format, whatever its extension.
    FileType outputType = FileType::unknown;
    /// The format of standard input, of standard output, and of files that have no header.
    std::optional<RawFormat> raw{};
};

struct RenderProgress {
    double secondsDone = 0;
    /// Absent for a stream of unknown length.
    std::optional<double> secondsTotal;
};

struct RenderJob {
    /// "-" is standard input here, and standard output below.
    std::filesystem::path input;
    /// Its extension chooses the format. Its folder must exist.
    std::filesystem::path output;
    /// Called on the rendering thread after each block. Return false to cancel.
    std::function<bool(const RenderProgress&)> progress;
    /// Shown the cleaned channels of the first audio track, interleaved and aligned, block by block.
    std::function<void(std::span<const float> before, std::span<const float> after, int sampleRate, int channels)>
        observe{};
};

struct RenderResult {
    int sampleRate = 0;
    int channels = 0;
    std::int64_t frames = 0;
    /// How far the level fell in the pauses. Absent where there was nothing to measure.
    std::optional<double> noiseReductionDb;
    /// One line of UTF-8 each, without the file's name: clipping, a file cut short, metadata that could not be kept.
    std::vector<std::string> warnings;
};

/// Cleans recordings, one at a time. Use one renderer a thread, and keep it between files: that spares setting up
/// again.
class Renderer {
public:
    Renderer(std::shared_ptr<const Model> model, RenderOptions options);
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// The output has the input's length and alignment, and appears under its name only once it is whole.
    /// Throws FileError, or its kinds OutputExists and Cancelled.
    RenderResult render(const RenderJob& job);

private:
    class Pipeline;
    std::unique_ptr<Pipeline> pipeline_;
};

} // namespace lull
