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

# Adds a file that is compiled for one instruction set. It is empty on the other architecture.
function(lull_add_kernel file architecture)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FLAGS;MSVC")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
        set(target_architecture arm64)
    else()
        set(target_architecture x86_64)
    endif()

    set(flags "")
    if(APPLE)
        foreach(flag IN LISTS arg_FLAGS)
            string(APPEND flags " -Xarch_${architecture} ${flag}")
        endforeach()
    elseif(architecture STREQUAL target_architecture AND MSVC)
        list(JOIN arg_MSVC " " flags)
    elseif(architecture STREQUAL target_architecture)
        list(JOIN arg_FLAGS " " flags)
    endif()
    # Unoptimised, xsimd's helpers are not inlined, and the linker could hand their AVX copies to the SSE2 kernel.
    if(NOT MSVC)
        set_source_files_properties(Kernels/${file} PROPERTIES COMPILE_OPTIONS -O3)
    endif()
    set_source_files_properties(Kernels/${file} PROPERTIES COMPILE_FLAGS "${flags}")
    target_sources(lull_engine PRIVATE Kernels/${file})
endfunction()

set(avx2 -mavx2 -mfma -mf16c)
set(avx512 ${avx2} -mavx512f -mavx512dq -mavx512cd -mavx512bw -mavx512vl)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND avx512 -Wno-uninitialized -Wno-maybe-uninitialized) # raised inside GCC 12's own intrinsics
endif()
lull_add_kernel(Sse2.cpp x86_64)
lull_add_kernel(Avx2.cpp x86_64 FLAGS ${avx2} MSVC /arch:AVX2 /D__FMA__)
lull_add_kernel(AvxVnni.cpp x86_64 FLAGS ${avx2} -mavxvnni MSVC /arch:AVX2 /D__FMA__)
lull_add_kernel(Avx512.cpp x86_64 FLAGS ${avx512} MSVC /arch:AVX512 /D__FMA__)
lull_add_kernel(Avx512Vnni.cpp x86_64 FLAGS ${avx512} -mavx512vnni MSVC /arch:AVX512 /D__FMA__)
lull_add_kernel(Neon.cpp arm64)
lull_add_kernel(NeonDot.cpp arm64 FLAGS -march=armv8.2-a+dotprod)
