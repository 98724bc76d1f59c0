target_sources(lull_models PRIVATE BandLoader.cpp Safetensors.cpp)
