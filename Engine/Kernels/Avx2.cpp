#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/Avx2Primitives.h"

namespace lull {
namespace {

struct Avx2 : kernels::Avx2Primitives<Avx2> {
    static constexpr int int8Rows = 4;

    /// The 16-bit sums of pairs would saturate, but for the limit that PackedMatrix puts on each pair of weights.
    static Integers dot(Integers total, Integers activations, Integers weights) noexcept {
        const __m256i pairs = _mm256_maddubs_epi16(activations, weights);
        return _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
};

} // namespace

constinit const Kernel avx2Kernel = kernels::makeKernel<Avx2, WeightFormat::float16>("avx2");
constinit const Kernel avx2Int8Kernel = kernels::makeKernel<Avx2, WeightFormat::int8>("avx2-int8");

} // namespace lull
#endif
