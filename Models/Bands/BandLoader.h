#pragma once

#include "Engine/Bands/BandModel.h"
#include "Models/Card.h"
#include "Models/ModelFile.h"

namespace lull::bands {

/// As a card's "stack" names them, in the order of LayerKind.
inline constexpr auto layerNames = std::to_array<std::string_view>({"bands", "time", "whole"});

/// Throws ModelError.
std::shared_ptr<const BandModel> loadBands(const Card& card, const std::string& cardName, const NamedBytes& weights);

} // namespace lull::bands
