#include "Engine/Version.h"

#include "Engine/Kernels/Dispatch.h"

namespace lull {

std::string_view version() noexcept {
    return LULL_VERSION;
}

std::string_view kernelName(Precision precision) noexcept {
    return bestKernel(precision).name;
}

} // namespace lull
