add_library(lull_espresso STATIC
    JsonFields.cpp ModelError.cpp ModelFile.cpp
    Espresso/AxisCheck.cpp Espresso/Blobs.cpp Espresso/BuiltInModel.cpp Espresso/Card.cpp Espresso/GraphReader.cpp
    Espresso/ModelLoader.cpp Espresso/Structure.cpp)
lull_configure(lull_espresso)
target_link_libraries(lull_espresso PUBLIC lull_engine PRIVATE nlohmann_json::nlohmann_json)

lull_embed(lull_espresso card Model/lull.json)
lull_embed(lull_espresso graph Model/lull.espresso.net)
lull_embed(lull_espresso weights Model/lull.espresso.weights)

if(LULL_TESTS)
    add_library(lull_interpreter STATIC Interpreter/Interpreter.cpp Interpreter/Operators.cpp)
    lull_configure(lull_interpreter)
    target_link_libraries(lull_interpreter PUBLIC lull_espresso PRIVATE Eigen3::Eigen)
endif()
