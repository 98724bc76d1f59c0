lull_add_tests(library_tests SOURCES LibraryTests.cpp LIBRARIES lull_shared)
