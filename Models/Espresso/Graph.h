#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lull::espresso {

/// Where a layer's weights are in the weights file, and what must be there.
struct BlobRef {
    int id = 0;
    bool half = false;
    std::size_t count = 0;

    bool operator==(const BlobRef&) const = default;
};

struct Edges {
    int top = 0;
    int bottom = 0;
    int left = 0;
    int right = 0;

    bool operator==(const Edges&) const = default;
};

/// Axes have Espresso's codes: 0 is the width, 1 the height and 2 the channels. Time runs along the width.
inline constexpr int widthAxis = 0;

struct Convolution {
    bool transposed = false;
    int inputs = 0;
    int outputs = 0;
    int groups = 1;
    int height = 1;
    int width = 1;
    int stride = 1;   ///< along the width
    int dilation = 1; ///< along the width
    Edges padding;
    bool rectified = false;
    BlobRef weights; ///< [output][input of the group][y][x]; if transposed, [input][output of the group][y][x]
    std::optional<BlobRef> bias;

    bool operator==(const Convolution&) const = default;
};

struct Prelu {
    float slope;
};
struct Sigmoid {};
struct Add {};
struct Multiply {};
/// Along the width.
struct LayerNorm {
    int gainId;
    int offsetId;
    float epsilon;
};
struct Transpose {
    std::array<int, 3> sources; ///< for each axis code, the axis that it takes
};
/// `position` counts from the left, the batch being 0.
struct InsertAxis {
    int position;
};
struct RemoveAxis {
    int position;
};
/// Along the width, as are the next two.
struct Concatenate {};
struct KeepLast {
    int count;
};
struct DropLast {
    int count;
};
struct Identity {};

using Operation = std::variant<Convolution, Prelu, Sigmoid, Add, Multiply, LayerNorm, Transpose, InsertAxis, RemoveAxis,
                               Concatenate, KeepLast, DropLast, Identity>;

struct Layer {
    std::string name;
    std::vector<std::string> inputs;
    std::string output;
    Operation operation;
};

/// History that the caller feeds back from one call to the next.
struct State {
    std::string input;
    std::string output;
    int length;
};

/// Layers in the order in which they run. No tensor is written twice, or read before it is written.
struct Graph {
    std::vector<Layer> layers;
    std::vector<State> states;
    std::vector<std::string> inputs;  ///< without the states
    std::vector<std::string> outputs; ///< without the states
};

} // namespace lull::espresso
