#pragma once

#include <atomic>
#include <thread>

namespace lull::app {

/// One background job at a time. Apple's standard library has no std::jthread.
class Worker {
public:
    Worker() = default;
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { stop(); }

    template <typename Job>
    void start(Job job) {
        stop();
        cancelled_ = false;
        thread_ = std::thread(std::move(job));
    }

    /// Asks the job to end, which it learns from cancelled().
    void cancel() noexcept { cancelled_ = true; }
    [[nodiscard]] bool cancelled() const noexcept { return cancelled_; }

    /// Cancels the job and waits for it.
    void stop() {
        cancel();
        if (thread_.joinable())
            thread_.join();
    }

private:
    std::atomic<bool> cancelled_ = false;
    std::thread thread_;
};

} // namespace lull::app
