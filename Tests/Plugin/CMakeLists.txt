lull_add_tests(lull_plugin_tests SOURCES EditorTests.cpp ProcessorTests.cpp LIBRARIES lull_editor)
lull_add_tests(lull_plugin_realtime_tests SOURCES RealtimeTests.cpp LIBRARIES lull_processor)

add_subdirectory(../App App)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(../Hosts Hosts)
endif()
