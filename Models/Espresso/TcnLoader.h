#pragma once

#include "Engine/Tcn/TcnModel.h"
#include "Models/Card.h"
#include "Models/ModelFile.h"

/// All of these throw ModelError.
namespace lull::espresso {

TcnSpec readSpec(const Card& card);

/// Fails unless the card fills exactly the network's inputs.
void checkCardFits(const TcnSpec& spec, int networkInputs, int hop);

std::shared_ptr<const TcnModel> loadTcn(const Card& card, const std::string& cardName, const NamedBytes& graph,
                                        const NamedBytes& weights);

} // namespace lull::espresso
