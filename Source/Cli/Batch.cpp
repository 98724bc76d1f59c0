#include "Source/Cli/Batch.h"

#include "Base/OutputFile.h"
#include "Source/AudioFiles/Audio.h"
#include "Source/Cli/Json.h"
#include "Source/Cli/Report.h"
#include "Source/Cli/Spectrogram.h"

#include <atomic>
#include <thread>

namespace lull::cli {

namespace fs = std::filesystem;

namespace {

using Status = Outcome::Status;

class Batch {
public:
    Batch(const Plan& plan, const Arguments& arguments, std::shared_ptr<const Model> model)
        : arguments_(arguments), model_(std::move(model)), report_(plan, arguments.quiet) {
        for (const Task& task : plan.tasks)
            queue_.push_back(&task);
    }

    ExitStatus run() {
        const auto allowed = static_cast<std::size_t>(arguments_.jobs > 0 ? arguments_.jobs : allowedCores());
        const std::size_t jobs = std::min(allowed, queue_.size());
        // The longest go first, so that no core is left alone with one at the end.
        if (jobs > 1)
            std::ranges::sort(queue_, std::greater(), &Task::bytes);
        std::vector<std::thread> others;
        try {
            while (others.size() + 1 < jobs)
                others.emplace_back([this] { work(); });
        } catch (const std::system_error&) {
            printProblem("warning: the system allows only " + std::to_string(others.size() + 1) + " jobs");
        }
        work();
        for (std::thread& other : others)
            other.join();
        report_.summarise();
        return report_.anyFailed() || abandoned_ ? exitFailed : exitDone;
    }

private:
    [[nodiscard]] bool keepGoing() const noexcept { return !interrupted() && !abandoned_; }

    void work() noexcept {
        try {
            Renderer renderer(model_, arguments_.render);
            for (std::size_t index = next_++; index < queue_.size() && keepGoing(); index = next_++) {
                const Task& task = *queue_[index];
                const Outcome outcome = attempt(task, renderer);
                const bool hasLine =
                    arguments_.json && outcome.status != Status::cancelled && outcome.status != Status::passedOver;
                report_.finish(task, outcome, hasLine ? jsonLine(task, outcome, *model_, arguments_.render) : "");
            }
        } catch (const std::exception& error) {
            if (!abandoned_.exchange(true) && !interrupted())
                printProblem(error.what());
        }
    }

    Outcome attempt(const Task& task, Renderer& renderer) {
        if (!task.refusal.empty())
            return {Status::failed, {}, task.refusal};
        std::error_code ignored;
        if (arguments_.resume && task.output != "-" && fs::is_regular_file(task.output, ignored))
            return {Status::resumed, {}, {}};
        try {
            return {Status::done, clean(task, renderer), {}};
        } catch (const Cancelled&) {
            return {Status::cancelled, {}, {}};
        } catch (const OutputExists& error) {
            const char* const advice =
                arguments_.resume ? "" : ", or add --overwrite to replace it or --resume to keep it";
            return {Status::failed, {}, error.what() + std::string(advice)};
        } catch (const NoAudio& error) {
            return {task.foundInFolder ? Status::passedOver : Status::failed, {}, error.what()};
        } catch (const FileError& error) {
            // Ctrl-C reaches the other programs in a pipeline too, and what they then do is no news.
            return {interrupted() ? Status::cancelled : Status::failed, {}, error.what()};
        }
    }

    RenderResult clean(const Task& task, Renderer& renderer) {
        if (!arguments_.outDir.empty()) {
            std::error_code error;
            fs::create_directories(task.output.parent_path(), error);
            if (error)
                throw FileError(task.output, "written", error);
        }
        RenderJob job{task.input, task.output, [&](const RenderProgress& progress) {
                          report_.advance(task, progress);
                          return keepGoing();
                      }};
        if (arguments_.spectrogram.empty())
            return renderer.render(job);

        OutputFile picture(arguments_.spectrogram, arguments_.render.overwrite);
        Spectrogram spectrogram;
        job.observe = std::bind_front(&Spectrogram::add, &spectrogram);
        RenderResult result = renderer.render(job);
        picture.file().write(spectrogram.png(arguments_.render.settings.noiseOnly ? "Removed" : "After"));
        picture.commit();
        return result;
    }

    const Arguments& arguments_;
    std::shared_ptr<const Model> model_;
    Report report_;
    std::vector<const Task*> queue_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> abandoned_ = false;
};

} // namespace

ExitStatus runBatch(const Plan& plan, const Arguments& arguments, const std::shared_ptr<const Model>& model) {
    return Batch(plan, arguments, model).run();
}

} // namespace lull::cli
