#pragma once

#include "Source/Cli/Outcome.h"
#include "Source/Cli/Plan.h"

namespace lull::cli {

/// The line that --json prints, without its newline.
std::string jsonLine(const Task& task, const Outcome& outcome, const Model& model, const RenderOptions& options);

} // namespace lull::cli
