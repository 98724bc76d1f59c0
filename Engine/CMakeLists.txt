add_library(lull_engine STATIC
    AlignedStream.cpp BandLevels.cpp BandPowers.cpp InputFeed.cpp MaskNetwork.cpp Model.cpp Network.cpp PackedMatrix.cpp
    PackedNetwork.cpp Resampler.cpp Stream.cpp UpperBand.cpp Version.cpp Kernels/Dispatch.cpp)
lull_configure(lull_engine)
target_link_libraries(lull_engine PUBLIC xsimd Threads::Threads)
set_source_files_properties(Version.cpp PROPERTIES COMPILE_DEFINITIONS LULL_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
    # Fusing is left to the kernels: a compiler that fused a loop's body but not its remainder would make the samples
    # depend on the block size.
    target_compile_options(lull_engine PRIVATE -ffp-contract=off -fno-math-errno)
endif()

lull_add_kernel(lull_engine Kernels/Sse2.cpp x86_64)
lull_add_kernel(lull_engine Kernels/Avx2.cpp x86_64 FLAGS ${LULL_AVX2} MSVC /arch:AVX2 /D__FMA__)
lull_add_kernel(lull_engine Kernels/AvxVnni.cpp x86_64 FLAGS ${LULL_AVX2} -mavxvnni MSVC /arch:AVX2 /D__FMA__)
lull_add_kernel(lull_engine Kernels/Avx512.cpp x86_64 FLAGS ${LULL_AVX512} MSVC /arch:AVX512 /D__FMA__)
lull_add_kernel(lull_engine Kernels/Avx512Vnni.cpp x86_64 FLAGS ${LULL_AVX512} -mavx512vnni MSVC /arch:AVX512 /D__FMA__)
lull_add_kernel(lull_engine Kernels/Neon.cpp arm64)
lull_add_kernel(lull_engine Kernels/NeonDot.cpp arm64 FLAGS -march=armv8.2-a+dotprod)
