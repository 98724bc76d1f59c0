#pragma once

#include "Engine/Model.h"
#include "Engine/Settings.h"
#include "Source/App/Worker.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

namespace lull::app {

/// A recording's outline: the peak of each of at most a few thousand equal stretches.
struct Outline {
    int sampleRate = 0;
    int channels = 0;
    std::int64_t frames = 0;
    /// Empty until the whole file has been read.
    std::vector<float> before;
    /// Filled from the start as cleaning proceeds; past `cleaned` it still shows the previous settings.
    std::vector<float> after;
    std::size_t cleaned = 0;
    bool finished = false;
    std::string error;

    [[nodiscard]] double seconds() const { return sampleRate > 0 ? static_cast<double>(frames) / sampleRate : 0; }
};

/// Outlines a recording before and after cleaning, in the background and in constant memory.
class Overview {
public:
    explicit Overview(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

    /// Does only the work that the change of file or settings calls for, and returns whether there is any.
    bool show(const std::filesystem::path& file, const Settings& settings);
    /// Makes the next show() read the file again, as it may have changed.
    void forget();
    [[nodiscard]] Outline outline() const;

private:
    void measureBefore();
    void measureAfter();

    std::shared_ptr<const Model> model_;
    std::filesystem::path file_;
    Settings settings_;
    std::size_t framesPerPeak_ = 1;
    mutable std::mutex mutex_;
    Outline outline_;
    Worker worker_;
};

} // namespace lull::app
