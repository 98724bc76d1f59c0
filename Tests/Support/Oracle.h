#pragma once

#include "Models/Espresso/GraphReader.h"
#include "Models/Interpreter/Interpreter.h"
#include "Tests/Support/Sibling.h"
#include "Tests/Support/Signals.h"

namespace lull::test {

/// The graph's raw output, by the plain interpreter, for a model whose inputs are all copies of the microphone.
inline Signal interpret(const ModelFiles& files, const std::vector<int>& inputDelays, View microphone, int callLength) {
    Interpreter interpreter(espresso::readGraph(files.graph), espresso::Blobs(files.weights));
    std::vector<Signal> copies;
    copies.reserve(inputDelays.size());
    for (const int delay : inputDelays)
        copies.push_back(delayed(microphone, delay));

    Signal output;
    for (std::size_t start = 0; start + callLength <= microphone.size(); start += callLength) {
        Tensor audio({int(copies.size()), callLength});
        for (int input = 0; input < std::ssize(copies); ++input)
            std::copy_n(&copies[input][start], callLength, &audio.values[audio.index(0, input, 0)]);
        const Tensor result = interpreter.run({{interpreter.graph().inputs.front(), audio}}).begin()->second;
        output.insert(output.end(), result.values.begin(), result.values.end());
    }
    return output;
}

} // namespace lull::test
