#pragma once

#include "Base/JsonFields.h"
#include "Models/Espresso/Graph.h"

/// How an .espresso.net file is laid out, whatever its layers mean. Failures are ModelErrors.
namespace lull::espresso {

struct StoredLayer {
    std::string name;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    JsonFields fields;
};

std::vector<StoredLayer> storedLayers(const JsonFields& file);

int blobId(const JsonFields& fields, const char* key);
bool hasConvolutionWeights(const JsonFields& layer);
/// Finds them under whichever key the layer uses.
BlobRef convolutionWeights(const JsonFields& layer, std::size_t count);

inline constexpr std::string_view stateInputSuffix = "__in_state";
std::string stateOutputFor(const std::string& stateInput);

} // namespace lull::espresso
