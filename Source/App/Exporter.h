#pragma once

#include "Source/App/Worker.h"
#include "Source/Render/Renderer.h"

#include <mutex>

namespace lull::app {

struct ExportItem {
    std::filesystem::path input;
    std::filesystem::path output;
};

struct ExportProgress {
    bool running = false;
    /// Of all the items, from 0 to 1.
    double fraction = 0;
    /// What is being done, or how it ended, in UTF-8.
    std::string message;
    /// Whether the message holds an error or a warning.
    bool needsAttention = false;
};

/// Renders recordings one after another in the background. One that fails does not stop the others.
class Exporter {
public:
    explicit Exporter(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

    void start(std::vector<ExportItem> items, const RenderOptions& options);
    void cancel() noexcept { worker_.cancel(); }
    [[nodiscard]] ExportProgress progress() const;

private:
    void run(const std::vector<ExportItem>& items, const RenderOptions& options);
    void publish(ExportProgress progress);

    std::shared_ptr<const Model> model_;
    mutable std::mutex mutex_;
    ExportProgress progress_;
    Worker worker_;
};

} // namespace lull::app
