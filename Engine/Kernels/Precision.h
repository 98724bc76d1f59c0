#pragma once

namespace lull {

enum class Precision {
    automatic, ///< int8 products where this CPU runs them faster
    exact      ///< float arithmetic throughout
};

} // namespace lull
