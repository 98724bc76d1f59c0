#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace lull::test {

/// An empty folder that is removed afterwards.
struct Folder {
    Folder() { std::filesystem::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    [[nodiscard]] auto entries() const { return std::distance(std::filesystem::directory_iterator(path), {}); }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("lull-test-" + std::to_string(std::random_device()()));
};

} // namespace lull::test
