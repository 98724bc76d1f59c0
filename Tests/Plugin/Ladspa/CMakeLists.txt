lull_add_tests(ladspa_tests SOURCES LadspaTests.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(ladspa_tests PRIVATE LULL_LADSPA="$<TARGET_FILE:lull_ladspa>")
add_dependencies(ladspa_tests lull_ladspa)
