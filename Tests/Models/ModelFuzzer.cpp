// The input is a card, a graph and a weights file, with a zero byte after each of the first two.
// A band model has an empty graph.

#include "Engine/Stream.h"
#include "Models/ModelLoader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace {

std::string_view takeText(std::string_view& bytes) {
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
    return text;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const std::string_view card = takeText(bytes);
    const std::string_view graph = takeText(bytes);
    try {
        const auto model = lull::loadModel({"card", card}, {"graph", graph}, {"weights", bytes});
        const auto precision = size % 2 == 0 ? lull::Precision::automatic : lull::Precision::exact;
        lull::Stream stream(model, {16000, 1, precision}, {.economy = true, .dereverb = 0.5F});
        std::array<float, 100> samples{1, -1, 0.5F};
        float* const channel = samples.data();
        stream.process(&channel, &channel, samples.size());
        if (!std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); }))
            std::abort();
    } catch (const lull::ModelError& error) {
        if (std::string_view(error.what()).find('\n') != std::string_view::npos)
            std::abort();
    }
    return 0;
}
