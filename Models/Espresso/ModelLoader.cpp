#include "Models/Espresso/ModelLoader.h"

#include "Base/Fnv1a.h"
#include "Models/Espresso/Card.h"
#include "Models/Espresso/GraphReader.h"
#include "Models/Espresso/Limits.h"
#include "Models/Espresso/Structure.h"
#include "Models/ModelFile.h"

namespace lull {
namespace {

std::string fingerprint(const ModelSpec& spec, std::string_view graph, std::string_view weights) {
    Fnv1a result;
    result.add(std::array{spec.sampleRate, spec.outputDelay});
    result.add(spec.inputDelays);
    if (spec.bandLevels) {
        result.add(std::array{float(spec.bandLevels->window), spec.bandLevels->averageSeconds});
        result.add(spec.bandLevels->centres);
    }
    result.add(graph);
    result.add(weights);
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4)
        digits += "0123456789abcdef"[result.value() >> unsigned(shift) & 0xFU];
    return digits;
}

} // namespace

std::shared_ptr<const Model> loadModel(const NamedBytes& card, const NamedBytes& graph, const NamedBytes& weights) {
    ModelSpec spec = within(card.name, [&] { return readCard(card.bytes).spec; });
    const espresso::Structure structure =
        within(graph.name, [&] { return espresso::recognise(espresso::readGraph(graph.bytes)); });
    within(card.name, [&] { checkCardFits(spec, structure.encoder.inputs, structure.encoder.stride); });
    NetworkWeights network =
        within(weights.name, [&] { return espresso::bindWeights(structure, espresso::Blobs(weights.bytes)); });
    std::string hash = fingerprint(spec, graph.bytes, weights.bytes);
    return std::make_shared<const Model>(std::move(spec), std::move(network), std::move(hash));
}

std::shared_ptr<const Model> loadModel(const std::filesystem::path& card) {
    const std::string cardText = readModelFile(card, limits::cardBytes);
    const Card named = within(utf8(card), [&] { return readCard(cardText); });
    const std::filesystem::path graph = card.parent_path() / pathFromUtf8(named.graphFile);
    const std::filesystem::path weights = card.parent_path() / pathFromUtf8(named.weightsFile);
    const std::string graphText = readModelFile(graph, limits::graphBytes);
    const std::string weightBytes = readModelFile(weights, limits::weightsBytes);
    return loadModel({utf8(card), cardText}, {utf8(graph), graphText}, {utf8(weights), weightBytes});
}

} // namespace lull
