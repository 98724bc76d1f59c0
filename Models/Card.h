#pragma once

#include "Base/JsonFields.h"

#include <string>
#include <string_view>

namespace lull {

inline constexpr int newestCardVersion = 2;

/// The JSON file that names a model's other files, and says how to run them.
struct Card {
    int version;
    std::string name;
    std::string graphFile;   ///< UTF-8, relative to the card
    std::string weightsFile; ///< the same
    JsonFields fields;       ///< for the loader of its kind of network
};

/// Throws ModelError.
Card readCard(std::string_view text);

} // namespace lull
