#pragma once

#include "Source/Cli/Arguments.h"

namespace lull::cli {

struct Task {
    std::filesystem::path input;
    std::filesystem::path output;
    /// The path that is mirrored under --out-dir, and that chooses the shard.
    std::filesystem::path relative;
    std::uintmax_t bytes = 0;
    bool foundInFolder = false;
    /// Why it must fail without being tried.
    std::string refusal;
};

struct Plan {
    /// Those of this shard.
    std::vector<Task> tasks;
    /// Files in folders that are not audio.
    std::vector<std::filesystem::path> passedOver;
    /// For each of those that may be audio all the same, why that is not known.
    std::vector<std::string> doubts;
};

/// Finds the inputs and names their outputs, writing nothing. Throws UsageError and FileError.
Plan makePlan(const Arguments& arguments);

} // namespace lull::cli
