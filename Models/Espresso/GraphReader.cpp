#include "Models/Espresso/GraphReader.h"

#include "Models/Espresso/Limits.h"
#include "Models/Espresso/NetFile.h"
#include "Models/ModelError.h"

#include <algorithm>
#include <map>
#include <set>

namespace lull::espresso {
namespace {

void expectZeros(const JsonFields& layer, std::initializer_list<const char*> keys) {
    for (const char* key : keys)
        layer.expect(key, 0);
}

Convolution readConvolution(const JsonFields& layer, bool transposed) {
    expectZeros(layer, {"pad_mode", "pad_value", "pad_fill_mode", "has_batch_norm", "fused_tanh"});
    for (const char* key : {"n_parallel", "stride_y", "dilation_y"})
        layer.expect(key, 1);

    const auto padding = [&](const char* key) { return layer.integer(key, 0, limits::span, 0); };
    Convolution result;
    result.transposed = transposed;
    result.inputs = layer.integer("K", 1, limits::channels);
    result.outputs = layer.integer("C", 1, limits::channels);
    result.groups = layer.integer("n_groups", 1, limits::channels, 1);
    result.height = layer.integer("Ny", 1, limits::span);
    result.width = layer.integer("Nx", 1, limits::span);
    result.stride = layer.integer("stride_x", 1, limits::hop, 1);
    result.dilation = layer.integer("dilation_x", 1, limits::span, 1);
    result.padding = {padding("pad_t"), padding("pad_b"), padding("pad_l"), padding("pad_r")};
    result.rectified = layer.integer("fused_relu", 0, 1, 0) == 1;
    if (result.inputs % result.groups != 0 || result.outputs % result.groups != 0)
        throw ModelError("'n_groups' must divide 'K' and 'C'");
    result.weights = convolutionWeights(layer, std::size_t(result.outputs) * (result.inputs / result.groups) *
                                                   result.height * result.width);
    if (layer.integer("has_biases", 0, 1, 0) == 1)
        result.bias = BlobRef{blobId(layer, "blob_biases"), false, std::size_t(result.outputs)};
    return result;
}

Operation readActivation(const JsonFields& layer) {
    if (layer.integer("mode", 2, 3) == 3)
        return Sigmoid{};
    return Prelu{layer.number("alpha", -1e6F, 1e6F)};
}

Operation readElementwise(const JsonFields& layer) {
    expectZeros(layer, {"beta", "fused_relu"});
    layer.expect("alpha", 1);
    return layer.integer("operation", 0, 1) == 0 ? Operation(Add{}) : Operation(Multiply{});
}

LayerNorm readNorm(const JsonFields& layer) {
    // Either flag means another norm when it is absent.
    for (const char* key : {"tf_layernorm", "biased_std"})
        static_cast<void>(layer.integer(key, 1, 1));
    const JsonFields weights = layer.object("weights");
    return {blobId(weights, "wGamma"), blobId(weights, "wBeta"), layer.number("eps", 1e-30F, 1)};
}

Transpose readTranspose(const JsonFields& layer) {
    layer.expect("axis_n", 3);
    layer.expect("axis_seq", 4);
    const std::array sources{layer.integer("axis_w", 0, 2), layer.integer("axis_h", 0, 2),
                             layer.integer("axis_k", 0, 2)};
    if (!std::ranges::is_permutation(sources, std::array{0, 1, 2}))
        throw ModelError("it names an axis twice");
    return {sources};
}

int axisPosition(const JsonFields& layer) {
    layer.expect("size_of_axes", 0);
    return layer.integer("nd_axis", 1, 3);
}

Operation readOperation(const JsonFields& layer) {
    const std::string type = layer.text("type");
    if (type == "convolution" || type == "deconvolution")
        return readConvolution(layer, type == "deconvolution");
    if (type == "activation")
        return readActivation(layer);
    if (type == "elementwise")
        return readElementwise(layer);
    if (type == "instancenorm_1d")
        return readNorm(layer);
    if (type == "transpose")
        return readTranspose(layer);
    if (type == "expand_dims")
        return InsertAxis{axisPosition(layer)};
    if (type == "squeeze")
        return RemoveAxis{axisPosition(layer)};
    if (type == "general_concat") {
        layer.expect("axis", widthAxis);
        return Concatenate{};
    }
    if (type == "slice") {
        layer.expect("axis", widthAxis);
        layer.expect("end", 0);
        return KeepLast{-layer.integer("start", -2 * limits::span, -1)};
    }
    if (type == "crop") {
        expectZeros(layer, {"t", "b", "l"});
        return DropLast{layer.integer("r", 0, limits::span)};
    }
    if (type == "general_padding") {
        expectZeros(layer, {"pad_t", "pad_b", "pad_l", "pad_r"});
        return Identity{};
    }
    throw ModelError("layers of type " + inQuotes(type) + " are not supported");
}

Layer readLayer(const StoredLayer& stored) {
    Layer layer{stored.name, stored.inputs, stored.fields.text("top"), readOperation(stored.fields)};
    const bool takesTwo = std::holds_alternative<Add>(layer.operation) ||
                          std::holds_alternative<Multiply>(layer.operation) ||
                          std::holds_alternative<Concatenate>(layer.operation);
    if (layer.inputs.size() != (takesTwo ? 2U : 1U))
        throw ModelError(takesTwo ? "it must have two inputs" : "it must have one input");
    return layer;
}

State stateFor(const std::string& input, const std::map<std::string, const Layer*>& producers) {
    const std::string output = stateOutputFor(input);
    const auto producer = producers.find(output);
    const auto* slice = producer == producers.end() ? nullptr : std::get_if<KeepLast>(&producer->second->operation);
    if (slice == nullptr)
        throw ModelError("no slice writes " + inQuotes(output) + " for the state " + inQuotes(input));
    return {input, output, slice->count};
}

/// Finds the inputs, outputs and states, and checks the order of the layers.
void connect(Graph& graph) {
    std::map<std::string, const Layer*> producers;
    for (const Layer& layer : graph.layers)
        if (!producers.emplace(layer.output, &layer).second)
            throw ModelError("two layers write " + inQuotes(layer.output));

    std::set<std::string> read;
    for (const Layer& layer : graph.layers) {
        for (const std::string& input : layer.inputs) {
            const auto producer = producers.find(input);
            if (producer != producers.end() && producer->second >= &layer)
                throw ModelError("layer " + inQuotes(layer.name) + " reads " + inQuotes(input) +
                                 " before it is written");
            if (!read.insert(input).second || producer != producers.end())
                continue;
            if (input.ends_with(stateInputSuffix))
                graph.states.push_back(stateFor(input, producers));
            else
                graph.inputs.push_back(input);
        }
    }
    for (const State& state : graph.states)
        read.insert(state.output);
    for (const Layer& layer : graph.layers)
        if (!read.contains(layer.output))
            graph.outputs.push_back(layer.output);
}

} // namespace

Graph readGraph(std::string_view text) {
    Graph graph;
    for (const StoredLayer& stored : storedLayers(JsonFields::parse(text)))
        graph.layers.push_back(within("layer " + inQuotes(stored.name), [&] { return readLayer(stored); }));
    connect(graph);
    return graph;
}

} // namespace lull::espresso
