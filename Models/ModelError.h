#pragma once

#include <stdexcept>

namespace lull {

/// A model that cannot be used. The message is one line that names the file and the cause.
class ModelError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace lull
