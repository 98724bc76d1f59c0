#pragma once

#include "Models/Interpreter/Cost.h"
#include "Models/Interpreter/Inference.h"
#include "Models/Interpreter/NetworkFile.h"
#include "Models/Interpreter/Streaming.h"

namespace lull::cli {

/// All that `lull model inspect` finds out.
struct Facts {
    graph::Graph graph;
    graph::Inference inference;
    graph::Cost cost;
    /// With a card, its output delay is part of the latency.
    std::optional<graph::Timing> timing;
    std::optional<int> sampleRate;
    std::string engineObjection;

    /// Null if it is not known.
    [[nodiscard]] const graph::Shape* shapeOf(const std::string& tensor) const {
        const auto found = inference.shapes.find(tensor);
        return found == inference.shapes.end() ? nullptr : &found->second;
    }
};

/// Takes the values of --shape. Throws UsageError or ModelError.
Facts gatherFacts(const graph::NetworkFile& file, const std::vector<std::string>& shapeOptions);

} // namespace lull::cli
