cmake_minimum_required(VERSION 3.22)
project(denoise C)
find_package(lull REQUIRED)

add_executable(denoise denoise.c)
target_link_libraries(denoise PRIVATE lull::lull)

add_executable(denoise-static denoise.c)
target_link_libraries(denoise-static PRIVATE lull::static)
