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
    // Before version 3 there was only one.
    const std::string architecture = version < 3 ? "tcn" : fields.text("architecture");
    if (architecture != "tcn" && architecture != "bands")
        throw ModelError("'architecture' must be 'bands' or 'tcn', but is " + inQuotes(architecture));
    const bool isTcn = architecture == "tcn";
    return {.version = version,
            .name = fields.has("name") ? fields.text("name") : "unnamed",
            .architecture = isTcn ? Architecture::tcn : Architecture::bands,
            .graphFile = isTcn ? fields.text("graph") : "",
            .weightsFile = fields.text("weights"),
            .fields = fields};
}

} // namespace lull
