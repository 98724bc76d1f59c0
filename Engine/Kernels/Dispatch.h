#pragma once

#include "Engine/Kernels/Kernel.h"

#include <span>

namespace lull {

enum class Precision {
    automatic, ///< int8 products where this CPU runs them faster
    exact      ///< float arithmetic throughout
};

/// The kernels that this CPU and system can run, fastest first. The last is always a float kernel.
std::span<const Kernel* const> availableKernels() noexcept;

const Kernel& bestKernel(Precision precision) noexcept;

} // namespace lull
