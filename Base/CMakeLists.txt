add_library(lull_base STATIC DataError.cpp FileError.cpp JsonFields.cpp OutputFile.cpp Text.cpp
    Platform/Process.cpp Platform/$<IF:$<PLATFORM_ID:Windows>,Windows,Posix>.cpp)
lull_configure(lull_base)
# GCC 12 sees overlapping copies in "text" + std::string that are not there.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
    target_compile_options(lull_base PUBLIC -Wno-restrict)
endif()
target_compile_definitions(lull_base PRIVATE _FILE_OFFSET_BITS=64)
target_link_libraries(lull_base PUBLIC nlohmann_json::nlohmann_json PRIVATE utf8cpp Threads::Threads)
