add_library(lull_espresso STATIC
    JsonFields.cpp ModelError.cpp ModelFile.cpp
    Espresso/AxisCheck.cpp Espresso/Blobs.cpp Espresso/BuiltInModel.cpp Espresso/Card.cpp Espresso/GraphReader.cpp
    Espresso/ModelLoader.cpp Espresso/Structure.cpp)
lull_configure(lull_espresso)
target_link_libraries(lull_espresso PUBLIC lull_engine PRIVATE nlohmann_json::nlohmann_json)

function(lull_embed name file)
    set(input ${PROJECT_SOURCE_DIR}/Resources/Model/${file})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
    set(script ${PROJECT_SOURCE_DIR}/Tools/CMake/Embed.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${input} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAME=${name} -P ${script})
    target_sources(lull_espresso PRIVATE ${output})
endfunction()

lull_embed(card lull.json)
lull_embed(graph lull.espresso.net)
lull_embed(weights lull.espresso.weights)

if(LULL_TESTS)
    add_library(lull_interpreter STATIC Interpreter/Interpreter.cpp Interpreter/Operators.cpp)
    lull_configure(lull_interpreter)
    target_link_libraries(lull_interpreter PUBLIC lull_espresso PRIVATE Eigen3::Eigen)
endif()
