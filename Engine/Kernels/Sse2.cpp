#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/MakeKernel.h"

namespace lull {
namespace {

struct Sse2 {
    using Floats = xsimd::batch<float, xsimd::sse2>;
    static constexpr int floatRows = 2;
    static constexpr int tilePanels = 1;

    static float sum(Floats values) noexcept {
        const __m128 pairs = _mm_add_ps(values, _mm_movehl_ps(values, values));
        return _mm_cvtss_f32(_mm_add_ss(pairs, _mm_shuffle_ps(pairs, pairs, 1)));
    }
};

} // namespace

constinit const Kernel sse2Kernel = kernels::makeKernel<Sse2, WeightFormat::float32>("sse2");

} // namespace lull
#endif
