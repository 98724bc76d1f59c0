#pragma once

#include "Models/BuiltInModels.h"

#include <catch2/catch.hpp>

namespace lull::test {

/// Runs the test case once for each built-in model from `first` up to `end`.
inline std::shared_ptr<const Model> eachModel(std::size_t first = 0, std::size_t end = builtInModelNames.size()) {
    return builtInModel(builtInModelNames.at(GENERATE_COPY(range(first, end))));
}

inline std::shared_ptr<const Model> eachBandModel() {
    return eachModel(0, 2);
}

} // namespace lull::test
