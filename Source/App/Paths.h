#pragma once

#include "Base/Text.h"

#include <juce_core/juce_core.h>

#include <filesystem>

namespace lull::app {

inline std::filesystem::path toPath(const juce::File& file) {
    return pathFromUtf8(file.getFullPathName().toStdString());
}

inline juce::File toFile(const std::filesystem::path& path) {
    return juce::String(utf8(path));
}

} // namespace lull::app
