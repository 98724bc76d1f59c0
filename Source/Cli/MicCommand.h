#pragma once

#include <string>
#include <vector>

namespace lull::cli {

/// Runs `lull mic`, given the words after it, and returns what to print. Throws UsageError or mic::MicError.
std::string runMic(const std::vector<std::string>& words);

} // namespace lull::cli
