#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/Avx2Primitives.h"

namespace lull {
namespace {

struct Avx2 : kernels::Avx2Primitives<Avx2> {
    static constexpr int int8Rows = 4;

    /// Adds in 16 bits, which would overflow but for the limit that PackedMatrix puts on each run of weights.
    static Integers dot(Integers sums, Integers activations, Integers weights) noexcept {
        __m256i result = _mm256_add_epi16(sums, _mm256_maddubs_epi16(activations, weights));
#ifdef __GNUC__
        // Stops the compiler from gathering a run's additions at its end, which spills every product.
        __asm__("" : "+x"(result));
#endif
        return result;
    }
    static Integers widenSums(Integers sums) noexcept { return _mm256_madd_epi16(sums, _mm256_set1_epi16(1)); }
};

} // namespace

constinit const Kernel avx2Kernel = kernels::makeKernel<Avx2, WeightFormat::float16>("avx2");
constinit const Kernel avx2Int8Kernel = kernels::makeKernel<Avx2, WeightFormat::int8>("avx2-int8");

} // namespace lull
#endif
