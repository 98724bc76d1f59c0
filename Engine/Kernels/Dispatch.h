#pragma once

#include "Engine/Kernels/Kernel.h"
#include "Engine/Kernels/Precision.h"

#include <span>

namespace lull {

/// The kernels that this CPU and system can run, fastest first. The last is always a float kernel.
std::span<const Kernel* const> availableKernels() noexcept;

const Kernel& bestKernel(Precision precision) noexcept;

} // namespace lull
