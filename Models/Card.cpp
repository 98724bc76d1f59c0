#include "Models/Card.h"

#include "Models/ModelError.h"

#include <limits>

namespace lull {

Card readCard(std::string_view text) {
    const JsonFields fields = JsonFields::parse(text);
    if (fields.has("layers"))
        throw ModelError("is a graph; give the model's card, the small JSON file that names it");
    const int version = fields.integer("format_version", 1, std::numeric_limits<int>::max());
    if (version > newestCardVersion)
        throw ModelError("has format version " + std::to_string(version) + ", and this release reads up to " +
                         std::to_string(newestCardVersion) + "; update Lull");
    return {version, fields.has("name") ? fields.text("name") : "unnamed", fields.text("graph"), fields.text("weights"),
            fields};
}

} // namespace lull
