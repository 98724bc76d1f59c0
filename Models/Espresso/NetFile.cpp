#include "Models/Espresso/NetFile.h"

#include "Models/ModelError.h"

#include <algorithm>
#include <limits>

namespace lull::espresso {
namespace {

std::vector<std::string> tensorNames(const std::string& list) {
    std::vector<std::string> names;
    for (std::size_t start = 0; !list.empty() && start <= list.size(); start += names.back().size() + 1)
        names.push_back(list.substr(start, list.find(',', start) - start));
    return names;
}

} // namespace

std::vector<StoredLayer> storedLayers(const JsonFields& file) {
    file.expect("format_version", 200);
    std::vector<StoredLayer> layers;
    for (const JsonFields& fields : file.objects("layers")) {
        const std::string name =
            within("layer " + std::to_string(layers.size() + 1), [&] { return fields.text("name"); });
        within("layer " + inQuotes(name), [&] {
            layers.push_back({name, tensorNames(fields.text("bottom")), tensorNames(fields.text("top")), fields});
        });
    }
    return layers;
}

int blobId(const JsonFields& fields, const char* key) {
    return fields.integer(key, 0, std::numeric_limits<int>::max());
}

bool hasConvolutionWeights(const JsonFields& layer) {
    return layer.has("blob_weights") || layer.has("blob_weights_f16") ||
           layer.object("weights").has("W_f32_compressed_f16");
}

BlobRef convolutionWeights(const JsonFields& layer, std::size_t count) {
    if (layer.has("blob_weights"))
        return {blobId(layer, "blob_weights"), false, count};
    if (layer.has("blob_weights_f16"))
        return {blobId(layer, "blob_weights_f16"), true, count};
    return {blobId(layer.object("weights"), "W_f32_compressed_f16"), true, count};
}

std::string stateOutputFor(const std::string& stateInput) {
    return stateInput.substr(0, stateInput.size() - stateInputSuffix.size()) + "__out_state";
}

} // namespace lull::espresso
