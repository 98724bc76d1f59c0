lull_add_engine_library(lull_dsp RealFft.cpp Resampler.cpp)
target_link_libraries(lull_dsp PUBLIC lull_kernels PRIVATE Eigen3::Eigen)
# Without this, every complex product is tested for NaN.
set_source_files_properties(RealFft.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
