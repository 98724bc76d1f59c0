lull_add_tests(model_tests SOURCES LoaderTests.cpp LIBRARIES lull_interpreter)
lull_add_fuzzer(fuzz_models ModelFuzzer.cpp lull_models)
