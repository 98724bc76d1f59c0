lull_add_tests(render_tests SOURCES RenderTests.cpp LIBRARIES lull_render)

if(LULL_SANITIZE MATCHES "fuzzer-no-link")
    add_subdirectory(../Fuzz ${PROJECT_BINARY_DIR}/Tests/Fuzz)
endif()
