#pragma once

#include "Source/Cli/Model/Facts.h"

namespace lull::cli {

/// The graph in Graphviz's language, without its weights. Dashed arrows feed states back.
std::string drawDot(const Facts& facts);

} // namespace lull::cli
