#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/Avx2Primitives.h"

namespace lull {
namespace {

struct AvxVnni : kernels::Avx2Primitives<AvxVnni> {
    static constexpr int int8Rows = 6;

    static Integers dot(Integers total, Integers activations, Integers weights) noexcept {
        return _mm256_dpbusd_avx_epi32(total, activations, weights);
    }
};

} // namespace

constinit const Kernel avxVnniKernel = kernels::makeKernel<AvxVnni, WeightFormat::int8>("avx-vnni-int8");

} // namespace lull
#endif
