# Clang 22 objects to Catch2's use of __COUNTER__.
add_compile_definitions($<$<CXX_COMPILER_ID:Clang>:CATCH_CONFIG_NO_COUNTER>)

lull_add_tests(lull_plugin_tests SOURCES EditorTests.cpp ProcessorTests.cpp LIBRARIES lull_editor)
lull_add_tests(lull_plugin_realtime_tests SOURCES RealtimeTests.cpp LIBRARIES lull_processor)

add_subdirectory(../App App)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(../Hosts Hosts)
endif()

if(LULL_REUSE_BUILD)
    include(ReuseBuild.cmake)
endif()
