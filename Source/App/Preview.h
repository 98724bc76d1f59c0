#pragma once

#include "Source/App/FileFeed.h"
#include "Source/Render/Renderer.h"

namespace lull::app {

/// One audio track, before and after. Both clips grow as it is cleaned.
struct PreviewTake {
    std::filesystem::path file;
    std::string name;
    std::shared_ptr<const Spool> before;
    /// With the bleed removed, and at the input's level.
    std::shared_ptr<const Spool> after;
    int sampleRate = 0;
    /// An estimate until it is finished.
    double seconds = 0;
    std::optional<double> loudnessBefore{};
    std::optional<double> loudnessAfter{};
    /// As it would be exported, if it needed more than cleaning.
    Clip finished{};
};

struct PreviewState {
    std::vector<PreviewTake> takes;
    /// The most audio tracks that one of the files has.
    std::size_t trackCount = 0;
    double fraction = 0;
    bool finished = false;
    /// The file that the error is about.
    std::filesystem::path failedFile;
    std::string error;

    [[nodiscard]] double seconds() const noexcept;
};

/// Does what an export would do, in the background and into temporary files, so that it can be seen and measured.
class Preview {
public:
    struct Request {
        std::vector<std::filesystem::path> files;
        std::shared_ptr<const Model> model;
        Settings settings{};
        EpisodeOptions episode{};
        std::vector<int> tracks{};

        bool operator==(const Request&) const = default;
    };

    /// The temporary files are in the folder of `scratch`.
    explicit Preview(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

    /// Starts again if the request is new, and returns whether it is. It never waits.
    bool show(const Request& request);
    /// Makes the next show() read the files again, as they may have changed.
    void forget() { request_ = {}; }
    [[nodiscard]] PreviewState state() const;

private:
    /// Leaves in `state` the file that it was working on.
    void make(const Request& request, PreviewState& state);
    void publish(const PreviewState& state);

    std::filesystem::path scratch_;
    Request request_;
    mutable std::mutex mutex_;
    PreviewState state_;
    Worker worker_;
};

} // namespace lull::app
