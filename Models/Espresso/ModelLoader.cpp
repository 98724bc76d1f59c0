#include "Models/Espresso/ModelLoader.h"

#include "Models/Espresso/Card.h"
#include "Models/Espresso/GraphReader.h"
#include "Models/Espresso/Limits.h"
#include "Models/Espresso/Structure.h"
#include "Models/ModelFile.h"

#include <span>

namespace lull {
namespace {

/// 64-bit FNV-1a. It tells models apart; it is no defence against forgery.
class Fingerprint {
public:
    template <typename Values>
    void add(const Values& values) noexcept {
        for (const std::byte byte : std::as_bytes(std::span(values)))
            state_ = (state_ ^ std::uint64_t(byte)) * 0x100000001B3U;
    }

    [[nodiscard]] std::string digits() const {
        std::string text;
        for (int shift = 60; shift >= 0; shift -= 4)
            text += "0123456789abcdef"[state_ >> unsigned(shift) & 0xFU];
        return text;
    }

private:
    std::uint64_t state_ = 0xCBF29CE484222325U;
};

std::string fingerprint(const ModelSpec& spec, std::string_view graph, std::string_view weights) {
    Fingerprint result;
    result.add(std::array{spec.sampleRate, spec.outputDelay});
    result.add(spec.inputDelays);
    if (spec.bandLevels) {
        result.add(std::array{float(spec.bandLevels->window), spec.bandLevels->averageSeconds});
        result.add(spec.bandLevels->centres);
    }
    result.add(graph);
    result.add(weights);
    return result.digits();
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
