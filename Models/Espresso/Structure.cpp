#include "Models/Espresso/Structure.h"

#include "Engine/Kernels/PackedMatrix.h"
#include "Models/Espresso/AxisCheck.h"
#include "Models/Espresso/Limits.h"
#include "Models/ModelError.h"

#include <algorithm>

namespace lull::espresso {
namespace {

/// Walks the graph from its output back to its input. A null layer stands for a tensor that no layer writes.
class Recogniser {
public:
    explicit Recogniser(const Graph& graph) : graph_(graph) {
        for (const Layer& layer : graph.layers) {
            const bool reshapes =
                is<Transpose>(&layer) || is<InsertAxis>(&layer) || is<RemoveAxis>(&layer) || is<Identity>(&layer);
            sources_[layer.output] = reshapes ? sourceOf(layer.inputs.front()) : &layer;
        }
    }

    Structure run() {
        Structure result;
        const Layer* layer = sourceOf(graph_.outputs.front());
        const Layer* encoded = readDecoder(layer, result);

        while (is<Add>(layer))
            result.blocks.push_back(readBlock(layer));
        std::ranges::reverse(result.blocks);

        result.bottleneck = takeConvolution(layer, pointwise(), "a 1x1 convolution without bias");
        result.frontNorm = take<LayerNorm>(layer, "a layer norm");
        if (layer != encoded)
            reject(layer, "the encoder whose output the mask multiplies");
        readEncoder(layer, result);
        return result;
    }

private:
    template <typename T>
    static bool is(const Layer* layer) {
        return layer != nullptr && std::holds_alternative<T>(layer->operation);
    }

    [[noreturn]] static void reject(const Layer* layer, const std::string& expected) {
        throw ModelError((layer != nullptr ? "layer " + inQuotes(layer->name) : "an input of the graph") +
                         " stands where the engine needs " + expected);
    }

    const Layer* sourceOf(const std::string& tensor) { return sources_[tensor]; }

    /// Checks the layer's type, and moves on to the source of its last input.
    template <typename T>
    T take(const Layer*& layer, const std::string& expected) {
        if (!is<T>(layer))
            reject(layer, expected);
        const T operation = std::get<T>(layer->operation);
        layer = sourceOf(layer->inputs.back());
        return operation;
    }

    /// A convolution's own sizes, to build the expected one from.
    static Convolution peek(const Layer* layer) {
        return is<Convolution>(layer) ? std::get<Convolution>(layer->operation) : Convolution{};
    }

    [[nodiscard]] Convolution pointwise() const {
        Convolution expected;
        expected.inputs = expected.outputs = channels_;
        return expected;
    }

    Convolution takeConvolution(const Layer*& layer, Convolution expected, const std::string& description) {
        expected.weights = peek(layer).weights;
        if (peek(layer) != expected)
            reject(layer, description + " (the network has " + std::to_string(channels_) + " channels)");
        return take<Convolution>(layer, description);
    }

    /// Takes the join of a state of `length` steps, if that is not zero, with new input.
    void takeHistory(const Layer*& layer, int length) {
        if (length == 0)
            return;
        const auto feedsBack = [&](const State& state) {
            return state.input == layer->inputs.front() && state.length == length &&
                   sourceOf(sourceOf(state.output)->inputs.front()) == layer;
        };
        const std::string expected = "a state that keeps the last " + std::to_string(length) + " steps";
        if (!is<Concatenate>(layer) || std::ranges::none_of(graph_.states, feedsBack))
            reject(layer, expected);
        take<Concatenate>(layer, expected);
    }

    int takeDelay(const Layer*& layer) {
        if (!is<DropLast>(layer))
            return 0;
        const int hops = take<DropLast>(layer, "a crop").count;
        takeHistory(layer, hops);
        return hops;
    }

    /// Moves on to the operand that a `Main` layer writes, and returns the other one.
    template <typename T, typename Main>
    const Layer* takeBinary(const Layer*& layer, const std::string& expected) {
        if (!is<T>(layer))
            reject(layer, expected);
        const Layer* other = sourceOf(layer->inputs.front());
        layer = sourceOf(layer->inputs.back());
        if (!is<Main>(layer))
            std::swap(layer, other);
        return other;
    }

    /// Reads back as far as the last block. Returns the source of what the mask multiplies.
    const Layer* readDecoder(const Layer*& layer, Structure& result) {
        const Convolution found = peek(layer);
        channels_ = found.inputs;
        Convolution decoder = pointwise();
        decoder.transposed = true;
        decoder.outputs = 1;
        decoder.stride = decoder.padding.left = decoder.padding.right = found.stride;
        decoder.width = 2 * found.stride;
        decoder.bias = found.bias;
        result.decoder = takeConvolution(layer, decoder, "a transposed convolution to one output, two hops long");
        takeHistory(layer, 1);

        const Layer* encoded = takeBinary<Multiply, Sigmoid>(layer, "the product of the encoder's output and the mask");
        result.lookAhead = takeDelay(encoded);
        take<Sigmoid>(layer, "a sigmoid");

        Convolution mask;
        mask.inputs = mask.outputs = 1;
        mask.padding.top = mask.padding.bottom = peek(layer).height / 2;
        mask.height = 2 * mask.padding.top + 1;
        result.mask = takeConvolution(layer, mask, "centred taps across the channels");
        return encoded;
    }

    Structure::Block readBlock(const Layer*& layer) {
        Structure::Block block;
        const Layer* sum = layer;
        const Layer* skipped = takeBinary<Add, LayerNorm>(layer, "a sum");
        block.skipDelay = takeDelay(skipped);
        block.secondNorm = take<LayerNorm>(layer, "a layer norm");
        block.secondActivation = take<Prelu>(layer, "a PReLU");

        Convolution taps = pointwise();
        taps.groups = channels_;
        taps.width = BlockWeights::tapCount;
        taps.dilation = peek(layer).dilation;
        block.taps = takeConvolution(layer, taps, "a depthwise convolution of three taps without bias");
        takeHistory(layer, (taps.width - 1) * taps.dilation);

        block.firstNorm = take<LayerNorm>(layer, "a layer norm");
        block.firstActivation = take<Prelu>(layer, "a PReLU");
        block.mix = takeConvolution(layer, pointwise(), "a 1x1 convolution without bias");
        if (layer != skipped)
            reject(sum, "the sum of a block's own input and its result");
        return block;
    }

    void readEncoder(const Layer* layer, Structure& result) {
        Convolution encoder = pointwise();
        encoder.inputs = std::min(peek(layer).inputs, limits::inputs);
        encoder.stride = result.decoder.stride;
        encoder.width = std::max(peek(layer).width, encoder.stride);
        encoder.rectified = true;
        result.encoder = takeConvolution(layer, encoder,
                                         "an encoder with a ReLU, the decoder's stride, no bias and at most " +
                                             std::to_string(limits::inputs) + " inputs");
        takeHistory(layer, encoder.width - encoder.stride);
        if (layer != nullptr)
            reject(layer, "the audio input");
    }

    const Graph& graph_;
    /// For each tensor, the layer that computed its values, however they were reshaped since.
    std::map<std::string, const Layer*> sources_;
    int channels_ = 0;
};

void checkLimits(const Structure& structure) {
    const auto channels = std::size_t(structure.encoder.outputs);
    std::size_t weights =
        structure.encoder.weights.count + structure.bottleneck.weights.count + structure.decoder.weights.count;
    std::size_t hops = structure.lookAhead;
    for (const Structure::Block& block : structure.blocks) {
        weights += block.mix.weights.count;
        hops += std::size_t((block.taps.width - 1) * block.taps.dilation) + block.skipDelay;
    }
    if (weights > limits::weights)
        throw ModelError("it has more than the limit of " + std::to_string(limits::weights) + " weights");
    if (hops * std::size_t(paddedWidth(int(channels))) > limits::stateValues)
        throw ModelError("its states hold more than the limit of " + std::to_string(limits::stateValues) + " values");
    if (structure.lookAhead * structure.encoder.stride > limits::span)
        throw ModelError("it looks ahead by more than the limit of " + std::to_string(limits::span) + " samples");
}

} // namespace

Structure recognise(const Graph& graph) {
    if (graph.inputs.size() != 1 || graph.outputs.size() != 1)
        throw ModelError("besides its states it has " + std::to_string(graph.inputs.size()) + " inputs and " +
                         std::to_string(graph.outputs.size()) + " outputs, and the engine needs one of each");
    checkAxes(graph);
    Structure structure = Recogniser(graph).run();
    checkLimits(structure);
    return structure;
}

NetworkWeights bindWeights(const Structure& structure, const Blobs& blobs) {
    const auto channels = std::size_t(structure.encoder.outputs);
    const auto norm = [&](const LayerNorm& layer) {
        return NormWeights{blobs.read({layer.gainId, false, channels}), blobs.read({layer.offsetId, false, channels}),
                           layer.epsilon};
    };

    NetworkWeights weights{.inputs = structure.encoder.inputs,
                           .hop = structure.encoder.stride,
                           .channels = int(channels),
                           .encoderTaps = structure.encoder.width,
                           .encoder = blobs.read(structure.encoder.weights),
                           .frontNorm = norm(structure.frontNorm),
                           .bottleneck = blobs.read(structure.bottleneck.weights),
                           .blocks = {},
                           .maskTaps = blobs.read(structure.mask.weights),
                           .lookAhead = structure.lookAhead,
                           .decoder = blobs.read(structure.decoder.weights),
                           .decoderBias = structure.decoder.bias ? blobs.read(*structure.decoder.bias)[0] : 0};
    for (const Structure::Block& block : structure.blocks)
        weights.blocks.push_back({.mix = blobs.read(block.mix.weights),
                                  .firstSlope = block.firstActivation.slope,
                                  .firstNorm = norm(block.firstNorm),
                                  .taps = blobs.read(block.taps.weights),
                                  .dilation = block.taps.dilation,
                                  .secondSlope = block.secondActivation.slope,
                                  .secondNorm = norm(block.secondNorm),
                                  .skipDelay = block.skipDelay});
    return weights;
}

} // namespace lull::espresso
