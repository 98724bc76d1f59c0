lull_add_tests(lull_plugin_tests SOURCES EditorTests.cpp ModelTests.cpp ProcessorTests.cpp LIBRARIES lull_editor)
lull_add_tests(lull_plugin_realtime_tests SOURCES RealtimeTests.cpp LIBRARIES lull_processor)

if(LULL_REUSE_BUILD)
    include(ReuseBuild.cmake)
endif()
