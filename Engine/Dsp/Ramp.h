#pragma once

#include <algorithm>
#include <cmath>

namespace lull {

/// Long enough to hide a click, and short enough to feel immediate.
inline constexpr double fadeSeconds = 0.02;

/// A value that moves to its target in a straight line, over `fadeSeconds`.
class Ramp {
public:
    explicit Ramp(double stepsPerSecond) : length_(std::max(1, int(std::lround(stepsPerSecond * fadeSeconds)))) {}

    void jumpTo(float target) noexcept {
        target_ = target;
        remaining_ = 0;
    }

    void moveTo(float target) noexcept {
        if (target == target_)
            return;
        step_ = (target - value()) / float(length_);
        target_ = target;
        remaining_ = length_;
    }

    float next() noexcept {
        remaining_ -= remaining_ > 0 ? 1 : 0;
        return value();
    }

    [[nodiscard]] float value() const noexcept { return target_ - step_ * float(remaining_); }
    [[nodiscard]] bool isMoving() const noexcept { return remaining_ > 0; }

private:
    int length_;
    int remaining_ = 0;
    float target_ = 0;
    float step_ = 0;
};

} // namespace lull
