#pragma once

#include "Source/Cli/Plan.h"

namespace lull::cli {

/// Cleans every task of the plan, several at a time, and carries on past those that fail.
ExitStatus runBatch(const Plan& plan, const Arguments& arguments, const std::shared_ptr<const Model>& model);

} // namespace lull::cli
