#pragma once

#include "Engine/Model.h"

#include <string_view>

namespace lull {

inline constexpr int newestCardVersion = 2;

/// The JSON file that makes a graph and its weights into a model.
struct Card {
    std::string graphFile;   ///< UTF-8, relative to the card
    std::string weightsFile; ///< the same
    ModelSpec spec;
};

/// Throws ModelError.
Card readCard(std::string_view text);

/// Throws a ModelError unless the card fills exactly the network's inputs.
void checkCardFits(const ModelSpec& spec, int networkInputs, int hop);

} // namespace lull
