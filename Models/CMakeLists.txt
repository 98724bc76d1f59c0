add_library(lull_espresso STATIC
    ModelFile.cpp
    Espresso/AxisCheck.cpp Espresso/Blobs.cpp Espresso/BuiltInModel.cpp Espresso/Card.cpp Espresso/GraphReader.cpp
    Espresso/ModelLoader.cpp Espresso/NetFile.cpp Espresso/Structure.cpp)
lull_configure(lull_espresso)
target_link_libraries(lull_espresso PUBLIC lull_base lull_engine)

lull_embed(lull_espresso card Models/aid-8/lull.json)
lull_embed(lull_espresso graph Models/aid-8/lull.espresso.net)
lull_embed(lull_espresso weights Models/aid-8/lull.espresso.weights)

if(LULL_CLI OR LULL_TESTS)
    add_subdirectory(Interpreter)
endif()
