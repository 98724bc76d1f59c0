#pragma once

#include "Models/Espresso/Blobs.h"
#include "Models/Interpreter/Tensor.h"

#include <span>
#include <tuple>

namespace lull {

/// Runs an Espresso graph layer by layer, as written. It shares no arithmetic with the engine, whose oracle it is.
class Interpreter {
public:
    using Tensors = std::map<std::string, Tensor>;

    /// The bytes behind `blobs` must outlive the interpreter.
    Interpreter(espresso::Graph graph, espresso::Blobs blobs);

    [[nodiscard]] const espresso::Graph& graph() const noexcept { return graph_; }

    /// Returns the graph's outputs. States start as zeros and are fed back from call to call. Throws ModelError.
    Tensors run(Tensors inputs);

private:
    struct Step;

    std::span<const float> weights(const espresso::BlobRef& blob);

    espresso::Graph graph_;
    espresso::Blobs blobs_;
    std::map<std::tuple<int, bool, std::size_t>, std::vector<float>> weights_;
    Tensors states_;
};

} // namespace lull
