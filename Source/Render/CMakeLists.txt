add_library(lull_render STATIC Renderer.cpp TrackCleaner.cpp)
lull_configure(lull_render)
target_link_libraries(lull_render PUBLIC lull_audio_files lull_engine)
