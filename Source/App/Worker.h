#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace lull::app {

/// One background job at a time. Only destroying it ever waits for a job.
class Worker {
public:
    Worker() = default;
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { stop(); }

    /// Cancels the job that runs, and takes the place of one that waits.
    void start(std::function<void()> job) {
        const std::scoped_lock lock(mutex_);
        waiting_ = std::move(job);
        waitingIsCancelled_ = false;
        cancelled_ = busy_ = true;
        wake_.notify_one();
    }

    /// Asks the newest job to end, which it learns from cancelled().
    void cancel() {
        const std::scoped_lock lock(mutex_);
        cancelled_ = true;
        waitingIsCancelled_ = waiting_ != nullptr;
    }

    [[nodiscard]] bool cancelled() const noexcept { return cancelled_; }
    [[nodiscard]] bool busy() const noexcept { return busy_; }

    /// Cancels the job that runs and waits for it. No other is started.
    void stop() {
        {
            const std::scoped_lock lock(mutex_);
            cancelled_ = stopped_ = true;
            wake_.notify_one();
        }
        if (thread_.joinable())
            thread_.join();
    }

private:
    void run() {
        while (const std::function<void()> job = next())
            job();
    }

    std::function<void()> next() {
        std::unique_lock lock(mutex_);
        busy_ = waiting_ != nullptr;
        wake_.wait(lock, [this] { return stopped_ || waiting_; });
        cancelled_ = std::exchange(waitingIsCancelled_, false);
        return stopped_ ? nullptr : std::exchange(waiting_, nullptr);
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::function<void()> waiting_;
    bool waitingIsCancelled_ = false;
    bool stopped_ = false;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> busy_ = false;
    std::thread thread_{[this] { run(); }};
};

} // namespace lull::app
