lull_add_tests(model_tests SOURCES LoaderTests.cpp LIBRARIES lull_interpreter)

if(LULL_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_models ModelFuzzer.cpp)
    lull_configure(fuzz_models)
    target_link_libraries(fuzz_models PRIVATE lull_espresso)
    target_link_options(fuzz_models PRIVATE -fsanitize=fuzzer)
endif()
