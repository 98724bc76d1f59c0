#pragma once

#include "Engine/Model.h"

#include <array>
#include <memory>
#include <string_view>

namespace lull {

/// The first is the default.
inline constexpr auto builtInModelNames = std::to_array<std::string_view>({"studio", "live", "aid-8"});

/// A model that is compiled into this binary, loaded on its first use and shared by all callers. Thread-safe, but not
/// for the audio thread. Throws a ModelError that lists the names.
std::shared_ptr<const Model> builtInModel(std::string_view name = builtInModelNames[0]);

bool isBuiltIn(const Model& model);

} // namespace lull
