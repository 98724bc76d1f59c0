#pragma once

#include "Base/DataError.h"

namespace lull {

/// A model that cannot be used. The message is one line that names the file and the cause.
using ModelError = DataError;

} // namespace lull
