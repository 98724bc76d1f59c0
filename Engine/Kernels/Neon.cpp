#include "Engine/Kernels/Architecture.h"

#ifdef LULL_ARM
#include "Engine/Kernels/NeonPrimitives.h"

namespace lull {
namespace {

struct Neon : kernels::NeonPrimitives<Neon> {};

} // namespace

constinit const Kernel neonKernel = kernels::makeKernel<Neon, WeightFormat::float16>("neon");

} // namespace lull
#endif
