#pragma once

#include "Engine/Kernels/MakeKernel.h"

#include <arm_neon.h>

namespace lull::kernels {

/// What the float kernel needs. `Owner` is a type private to the including file.
template <typename Owner>
struct NeonPrimitives {
    using Floats = xsimd::batch<float, xsimd::neon64>;
    static constexpr int floatRows = 4;
    static constexpr int tilePanels = 1;

    static float sum(Floats values) noexcept { return vaddvq_f32(values); }
    static Floats widen(const std::uint16_t* halves) noexcept {
        return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(halves)));
    }
};

} // namespace lull::kernels
