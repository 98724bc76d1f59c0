#pragma once

#include "Engine/Settings.h"

#include <string_view>

namespace lull {

/// The release, such as "0.1.0".
std::string_view version() noexcept;

/// The kernel that streams of this precision run on this CPU, such as "avx2-int8".
std::string_view kernelName(Precision precision) noexcept;

} // namespace lull
