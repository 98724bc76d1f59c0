#pragma once

#include "Source/Render/Renderer.h"

namespace lull::cli {

/// What became of one task.
struct Outcome {
    enum class Status { done, resumed, passedOver, failed, cancelled };

    Status status = Status::done;
    RenderResult result;
    std::string error;

    [[nodiscard]] double seconds() const noexcept {
        return result.sampleRate > 0 ? static_cast<double>(result.frames) / result.sampleRate : 0;
    }
};

} // namespace lull::cli
