#include "Models/Interpreter/Interpreter.h"

#include "Models/Interpreter/Operators.h"
#include "Models/ModelError.h"

#include <algorithm>
#include <cmath>

namespace lull {

using namespace espresso;

/// Computes one layer.
struct Interpreter::Step {
    Interpreter& interpreter;
    const Layer& layer;
    const Tensors& tensors;

    [[nodiscard]] const Tensor& input(std::size_t index = 0) const {
        const auto found = tensors.find(layer.inputs[index]);
        if (found == tensors.end())
            throw ModelError("its input " + inQuotes(layer.inputs[index]) + " was not given");
        return found->second;
    }

    template <typename Function>
    [[nodiscard]] Tensor mapped(Function function) const {
        Tensor output = input();
        std::ranges::transform(output.values, output.values.begin(), function);
        return output;
    }

    Tensor operator()(const Convolution& op) const {
        return operators::convolve(op, input(), interpreter.weights(op.weights),
                                   op.bias ? interpreter.weights(*op.bias) : std::span<const float>());
    }
    Tensor operator()(const LayerNorm& op) const {
        const auto width = std::size_t(input().width());
        return operators::normalise(input(), interpreter.weights({op.gainId, false, width}),
                                    interpreter.weights({op.offsetId, false, width}), op.epsilon);
    }
    Tensor operator()(const Prelu& op) const {
        return mapped([&](float x) { return x > 0 ? x : op.slope * x; });
    }
    Tensor operator()(const Sigmoid&) const {
        return mapped([](float x) { return 1 / (1 + std::exp(-x)); });
    }
    Tensor operator()(const Add&) const {
        return operators::combine(input(0), input(1), [](float a, float b) { return a + b; });
    }
    Tensor operator()(const Multiply&) const {
        return operators::combine(input(0), input(1), [](float a, float b) { return a * b; });
    }
    Tensor operator()(const Transpose& op) const { return operators::transpose(op, input()); }
    Tensor operator()(const InsertAxis& op) const { return operators::insertAxis(input(), op.position); }
    Tensor operator()(const RemoveAxis& op) const { return operators::removeAxis(input(), op.position); }
    Tensor operator()(const KeepLast& op) const {
        return operators::columns(input(), input().width() - op.count, input().width());
    }
    Tensor operator()(const DropLast& op) const { return operators::columns(input(), 0, input().width() - op.count); }
    Tensor operator()(const Identity&) const { return input(); }

    Tensor operator()(const Concatenate&) const {
        // The graph does not give a state's shape: on the first call it follows from what the state is joined to.
        if (!tensors.contains(layer.inputs[0])) {
            const std::vector<State>& states = interpreter.graph_.states;
            if (const auto state = std::ranges::find(states, layer.inputs[0], &State::input); state != states.end())
                return operators::concatenate(Tensor({input(1).channels(), input(1).height(), state->length}),
                                              input(1));
        }
        return operators::concatenate(input(0), input(1));
    }
};

Interpreter::Interpreter(Graph graph, Blobs blobs) : graph_(std::move(graph)), blobs_(std::move(blobs)) {}

std::span<const float> Interpreter::weights(const BlobRef& blob) {
    std::vector<float>& values = weights_[{blob.id, blob.half, blob.count}];
    if (values.empty()) {
        const StoredWeights stored = blobs_.read(blob);
        for (std::size_t i = 0; i < stored.size(); ++i)
            values.push_back(stored[i]);
    }
    return values;
}

Interpreter::Tensors Interpreter::run(Tensors inputs) {
    Tensors tensors = std::move(inputs);
    tensors.merge(states_);
    for (const Layer& layer : graph_.layers)
        tensors[layer.output] = within("layer " + inQuotes(layer.name),
                                       [&] { return std::visit(Step{*this, layer, tensors}, layer.operation); });

    for (const State& state : graph_.states)
        states_[state.input] = std::move(tensors[state.output]);
    Tensors outputs;
    for (const std::string& name : graph_.outputs)
        outputs.insert(tensors.extract(name));
    return outputs;
}

} // namespace lull
