cmake_minimum_required(VERSION 3.22)
project(clean C)
find_package(lull REQUIRED)

add_executable(clean clean.c)
target_link_libraries(clean PRIVATE lull::lull)

add_executable(clean-static clean.c)
target_link_libraries(clean-static PRIVATE lull::static)
