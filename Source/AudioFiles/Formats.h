#pragma once

#include <string>
#include <vector>

namespace lull {

/// The extensions that an output may have, in lower case and without the dot. They also suit a file dialog's filter,
/// though inputs are recognised by their content.
std::vector<std::string> knownExtensions();

} // namespace lull
