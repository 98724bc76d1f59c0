#pragma once

#include "Source/Cli/Model/Request.h"

namespace lull::cli {

/// Runs the network once, writes its outputs, and returns what to print. Everything is checked before it starts.
std::string runNetwork(const graph::NetworkFile& file, const ModelRequest& request);

} // namespace lull::cli
