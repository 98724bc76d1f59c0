# What runs without a window, which the tests link too.
add_library(lull_app_audio STATIC AppSettings.cpp AudioRoute.cpp Devices.cpp Exporter.cpp FileFeed.cpp Overview.cpp
    Player.cpp)
lull_configure(lull_app_audio)
target_link_libraries(lull_app_audio PUBLIC lull_processor lull_render)

juce_add_gui_app(lull-app
    PRODUCT_NAME lull-app
    COMPANY_NAME Lull
    BUNDLE_ID org.lull.app
    ICON_BIG ${PROJECT_SOURCE_DIR}/Resources/icon.png
    MICROPHONE_PERMISSION_ENABLED TRUE
    MICROPHONE_PERMISSION_TEXT "Lull removes noise from the microphone on its Live page.")
target_sources(lull-app PRIVATE ExportBar.cpp FilesPage.cpp LivePage.cpp Main.cpp MainView.cpp MainWindow.cpp
    MicrophoneSwitch.cpp
    Waveform.cpp)
lull_configure(lull-app)
target_link_libraries(lull-app PRIVATE lull_app_audio lull_editor lull_mic)
set_target_properties(lull-app PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
