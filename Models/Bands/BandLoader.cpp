#include "Models/Bands/BandLoader.h"

#include "Base/Fnv1a.h"
#include "Models/Bands/Safetensors.h"
#include "Models/ModelError.h"

#include <algorithm>

namespace lull::bands {
namespace {

// docs/models.md lists these limits for users. Within them a model holds under 32 million weights.
constexpr int shortestHop = 32;
constexpr std::size_t mostLayers = 24;
constexpr int mostChannels = 128;
constexpr int mostWholeChannels = 256;
constexpr int mostSqueezed = 16;

Timing readTiming(const JsonFields& fields) {
    const int hop = fields.integer("hop", shortestHop, modelSize - 1);
    return {hop, fields.integer("window", hop + 1, std::min(2 * hop, modelSize))};
}

std::vector<LayerKind> readStack(const JsonFields& fields) {
    std::vector<LayerKind> stack;
    for (const std::string& name : fields.texts("stack")) {
        const auto index = std::ranges::find(layerNames, name) - layerNames.begin();
        if (index == std::ssize(layerNames))
            throw ModelError("'stack' names " + inQuotes(name) + ", and a layer is 'bands', 'time' or 'whole'");
        stack.push_back(LayerKind(index));
    }
    if (stack.size() > mostLayers)
        throw ModelError("'stack' has " + std::to_string(stack.size()) + " layers, and the limit is " +
                         std::to_string(mostLayers));
    return stack;
}

std::string layerPrefix(std::size_t index) {
    return "stack." + std::to_string(index) + ".";
}

/// One dimension of a matrix.
int readSize(const Safetensors& file, const std::string& name, std::size_t axis, int step, int most) {
    const int size = file.shape(name, 2)[axis];
    if (size % step != 0 || size > most)
        throw ModelError(inQuotes(name) + ": has " + std::to_string(size) + (axis == 0 ? " rows" : " columns") +
                         ", and needs a multiple of " + std::to_string(step) + " up to " + std::to_string(most));
    return size;
}

Sizes readSizes(const Safetensors& file, const std::vector<LayerKind>& stack) {
    Sizes sizes;
    sizes.bands = file.shape("encoder.place", 2)[0];
    if (sizes.bands != 16 && sizes.bands != 32 && sizes.bands != 64)
        throw ModelError("'encoder.place': has " + std::to_string(sizes.bands) + " bands, and needs 16, 32 or 64");
    sizes.channels = readSize(file, "encoder.place", 1, 8, mostChannels);
    const int setSize = sizes.positionsInBand();
    sizes.gainSets = readSize(file, "decoder.bias", 1, setSize, 2 * setSize) / setSize;
    for (std::size_t i = 0; i < stack.size(); ++i) {
        if (stack[i] != LayerKind::wholeSpectrum) {
            sizes.hidden = readSize(file, layerPrefix(i) + "down", 0, 8, mostChannels);
        } else {
            sizes.whole = readSize(file, layerPrefix(i) + "down", 0, 8, mostWholeChannels);
            sizes.squeezed = readSize(file, layerPrefix(i) + "expand", 0, 4, mostSqueezed);
        }
    }
    return sizes;
}

LayerWeights readLayer(const Safetensors& file, const std::string& prefix, LayerKind kind, const Sizes& sizes) {
    const auto [bands, channels, hidden, whole, squeezed, gainSets] = sizes;
    const auto read = [&](const char* name, const std::vector<int>& shape) { return file.read(prefix + name, shape); };
    LayerWeights layer;
    layer.kind = kind;
    if (kind == LayerKind::wholeSpectrum) {
        layer.squeeze = read("squeeze", {channels, squeezed});
        layer.gather = read("gather", {bands * squeezed, whole});
        layer.up = read("up", {whole, 3 * whole});
        layer.bias = read("bias", {1, 3 * whole});
        layer.down = read("down", {whole, whole});
        layer.scatter = read("scatter", {whole, bands * squeezed});
        layer.expand = read("expand", {squeezed, channels});
        return layer;
    }
    const int width = (kind == LayerKind::overTime ? 3 : 2) * hidden;
    layer.up = read("up", {channels, width});
    layer.bias = read("bias", {bands, width});
    layer.down = read("down", {hidden, channels});
    if (kind == LayerKind::acrossBands)
        layer.mix = read("mix", {hidden, bands, bands});
    return layer;
}

BandWeights readWeights(const Safetensors& file, const std::vector<LayerKind>& stack) {
    BandWeights weights;
    const Sizes sizes = weights.sizes = readSizes(file, stack);
    weights.first = file.read("encoder.first", {sizes.featuresInBand(), sizes.channels});
    weights.place = file.read("encoder.place", {sizes.bands, sizes.channels});
    weights.second = file.read("encoder.second", {sizes.channels, sizes.channels});
    for (std::size_t i = 0; i < stack.size(); ++i)
        weights.layers.push_back(readLayer(file, layerPrefix(i), stack[i], sizes));
    const int gains = sizes.gainSets * sizes.positionsInBand();
    weights.last = file.read("decoder.last", {sizes.channels, gains});
    weights.direct = file.read("decoder.direct", {sizes.channels, gains});
    weights.bias = file.read("decoder.bias", {sizes.bands, gains});
    return weights;
}

} // namespace

std::shared_ptr<const BandModel> loadBands(const Card& card, const std::string& cardName, const NamedBytes& weights) {
    const Timing timing = within(cardName, [&] { return readTiming(card.fields); });
    const std::vector<LayerKind> stack = within(cardName, [&] { return readStack(card.fields); });
    BandWeights read = within(weights.name, [&] { return readWeights(Safetensors(weights.bytes), stack); });
    Fnv1a hash;
    hash.add(std::array{timing.hop, timing.window});
    hash.add(stack);
    hash.add(weights.bytes);
    return std::make_shared<const BandModel>(card.name, hash.digits(), timing, std::move(read));
}

} // namespace lull::bands
