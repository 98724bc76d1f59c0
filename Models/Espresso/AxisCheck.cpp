#include "Models/Espresso/AxisCheck.h"

#include "Models/ModelError.h"

#include <map>

namespace lull::espresso {
namespace {

/// A letter for each axis, outermost first: C for channels, T for time, and 1 for an axis of one.
using Axes = std::string;

/// Turns the axes of a layer's input into those of its output.
struct AxisRule {
    Axes& axes;

    static void require(bool condition) {
        if (!condition)
            throw ModelError("it works along an axis that the engine does not support");
    }

    void operator()(const Convolution& layer) const {
        const bool acrossChannels = layer.inputs == 1 && layer.outputs == 1;
        require(axes == (acrossChannels ? "1CT" : "C1T"));
    }
    void operator()(const LayerNorm&) const { require(axes.back() == 'C'); }
    void operator()(const Concatenate&) const { require(axes.back() == 'T'); }
    void operator()(const KeepLast&) const { require(axes.back() == 'T'); }
    void operator()(const DropLast&) const { require(axes.back() == 'T'); }
    void operator()(const InsertAxis& layer) const {
        require(axes.size() == 2);
        axes.insert(axes.begin() + layer.position - 1, '1');
    }
    void operator()(const RemoveAxis& layer) const {
        require(axes.size() == 3 && axes[layer.position - 1] == '1');
        axes.erase(layer.position - 1, 1);
    }
    void operator()(const Transpose& layer) const {
        const Axes before = axes;
        for (std::size_t code = 0; code < axes.size(); ++code) {
            require(layer.sources.at(code) < std::ssize(before));
            axes.rbegin()[std::ptrdiff_t(code)] = before.rbegin()[layer.sources.at(code)];
        }
    }
    void operator()(const auto& /*element-wise*/) const {}
};

} // namespace

void checkAxes(const Graph& graph) {
    std::map<std::string, Axes> tensors;
    for (const std::string& input : graph.inputs)
        tensors[input] = "CT";

    for (const Layer& layer : graph.layers) {
        within("layer " + inQuotes(layer.name), [&] {
            // A state takes the shape of what it is joined to.
            const bool joinsState =
                std::holds_alternative<Concatenate>(layer.operation) && !tensors.contains(layer.inputs.front());
            Axes axes = tensors[layer.inputs.back()];
            if (axes.empty() || (!joinsState && tensors[layer.inputs.front()] != axes))
                throw ModelError("its inputs do not have the shapes that it needs");
            std::visit(AxisRule{axes}, layer.operation);
            tensors[layer.output] = axes;
        });
    }
}

} // namespace lull::espresso
