juce_add_binary_data(lull_editor_assets NAMESPACE assets HEADER_NAME Assets.h
    SOURCES Fonts/Inter-Regular.otf Fonts/Inter-SemiBold.otf ${PROJECT_SOURCE_DIR}/Resources/icon.svg)

add_library(lull_editor STATIC Analyser.cpp Controls.cpp Dashboard.cpp Editor.cpp Knob.cpp Meters.cpp ModelMenu.cpp
    PictureColumn.cpp Spectrogram.cpp Spectrum.cpp Theme.cpp)
lull_configure(lull_editor)
lull_compile_together(lull_editor)
target_link_libraries(lull_editor PUBLIC lull_processor PRIVATE lull_editor_assets)
target_include_directories(lull_editor SYSTEM PRIVATE $<TARGET_PROPERTY:lull_editor_assets,INTERFACE_INCLUDE_DIRECTORIES>)
