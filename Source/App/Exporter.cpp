#include "Source/App/Exporter.h"

#include "Base/Text.h"

#include <algorithm>
#include <cmath>

namespace lull::app {
namespace {

std::string nameOf(const std::filesystem::path& file) {
    return printable(utf8(file.filename()));
}

std::string describeSuccess(const ExportItem& item, const RenderResult& result) {
    auto text = "Saved " + nameOf(item.output) + ".";
    if (result.noiseReductionDb && *result.noiseReductionDb >= 1)
        text += " The pauses are " + std::to_string(std::lround(*result.noiseReductionDb)) + " dB quieter.";
    return text;
}

} // namespace

void Exporter::start(std::vector<ExportItem> items, const RenderOptions& options) {
    worker_.stop();
    publish({.running = true, .message = "Exporting"});
    worker_.start([this, queue = std::move(items), options] { run(queue, options); });
}

ExportProgress Exporter::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

void Exporter::publish(ExportProgress progress) {
    const std::scoped_lock lock(mutex_);
    progress_ = std::move(progress);
}

void Exporter::run(const std::vector<ExportItem>& items, const RenderOptions& options) {
    Renderer renderer(model_, options);
    std::size_t saved = 0;
    std::string summary;
    std::string problems;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const auto& item = items[index];
        const auto report = [&](const RenderProgress& now) {
            const double total = now.secondsTotal.value_or(0);
            const double part = total > 0 ? std::min(now.secondsDone / total, 1.0) : 0;
            publish({.running = true,
                     .fraction = (static_cast<double>(index) + part) / static_cast<double>(items.size()),
                     .message = "Exporting " + nameOf(item.output)});
            return !worker_.cancelled();
        };
        try {
            const auto result = renderer.render({item.input, item.output, report});
            ++saved;
            summary = describeSuccess(item, result);
            for (const auto& warning : result.warnings)
                problems += "\n" + nameOf(item.input) + ": " + warning;
        } catch (const Cancelled&) {
            problems += "\nCancelled: " + nameOf(item.output) + " was not written.";
            break;
        } catch (const OutputExists&) {
            problems += "\n" + nameOf(item.output) + " is already there, and was kept.";
        } catch (const std::exception& error) {
            problems += std::string("\n") + error.what();
        }
    }
    if (items.size() > 1)
        summary = "Saved " + std::to_string(saved) + " of " + std::to_string(items.size()) + " recordings.";
    publish({.fraction = 1,
             .message = summary.empty() && !problems.empty() ? problems.substr(1) : summary + problems,
             .needsAttention = !problems.empty()});
}

} // namespace lull::app
