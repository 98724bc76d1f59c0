#include "Engine/Kernels/Architecture.h"

#ifdef LULL_X86
#include "Engine/Kernels/Avx512Primitives.h"

namespace lull {
namespace {

struct Avx512 : kernels::Avx512Primitives<Avx512> {};

} // namespace

constinit const Kernel avx512Kernel = kernels::makeKernel<Avx512, WeightFormat::float16>("avx512");

} // namespace lull
#endif
