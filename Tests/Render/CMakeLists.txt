lull_add_tests(render_tests SOURCES RenderTests.cpp LIBRARIES lull_render)
