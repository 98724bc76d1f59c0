add_library(lull_models STATIC BuiltInModels.cpp Card.cpp ModelFile.cpp ModelLoader.cpp)
lull_configure(lull_models)
target_link_libraries(lull_models PUBLIC lull_base lull_tcn)
add_subdirectory(Espresso)

lull_embed(lull_models aid8Card Models/aid-8/lull.json)
lull_embed(lull_models aid8Graph Models/aid-8/lull.espresso.net)
lull_embed(lull_models aid8Weights Models/aid-8/lull.espresso.weights)

if(LULL_CLI OR LULL_TESTS)
    add_subdirectory(Interpreter)
endif()
