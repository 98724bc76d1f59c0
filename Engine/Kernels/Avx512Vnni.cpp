#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/Avx512Primitives.h"

namespace lull {
namespace {

struct Avx512Vnni : kernels::Avx512Primitives<Avx512Vnni> {
    static Integers dot(Integers total, Integers activations, Integers weights) noexcept {
        return _mm512_dpbusd_epi32(total, activations, weights);
    }
};

} // namespace

constinit const Kernel avx512VnniKernel = kernels::makeKernel<Avx512Vnni, WeightFormat::int8>("avx512-vnni-int8");

} // namespace lull
#endif
