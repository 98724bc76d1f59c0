#pragma once

#include "Models/Espresso/Graph.h"

#include <string_view>

namespace lull::espresso {

/// Reads the text of an .espresso.net file. Throws a ModelError that names the layer at fault.
Graph readGraph(std::string_view text);

} // namespace lull::espresso
