#pragma once

#include "Models/Espresso/Graph.h"
#include "Models/Interpreter/Tensor.h"

#include <span>

/// Each operator as its definition reads. Shapes that do not fit are a ModelError.
namespace lull::operators {

/// `bias` may be empty.
Tensor convolve(const espresso::Convolution& layer, const Tensor& input, std::span<const float> weights,
                std::span<const float> bias);
Tensor normalise(Tensor input, std::span<const float> gain, std::span<const float> offset, float epsilon);
Tensor transpose(const espresso::Transpose& layer, const Tensor& input);
Tensor insertAxis(Tensor input, int position);
Tensor removeAxis(Tensor input, int position);
Tensor combine(Tensor first, const Tensor& second, float (*operation)(float, float));
/// Joins along the width.
Tensor concatenate(const Tensor& first, const Tensor& second);
/// Keeps the columns from `start` up to `end`.
Tensor columns(const Tensor& input, int start, int end);

} // namespace lull::operators
