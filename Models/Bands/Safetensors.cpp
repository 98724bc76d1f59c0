#include "Models/Bands/Safetensors.h"

#include "Base/StoredNumbers.h"
#include "Models/ModelError.h"
#include "Models/ModelFile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lull {
namespace {

constexpr std::size_t lengthBytes = sizeof(std::uint64_t);
constexpr int anySize = std::numeric_limits<int>::max();

std::string_view tableText(std::string_view bytes) {
    if (bytes.size() <= lengthBytes || bytes[lengthBytes] != '{')
        throw ModelError("is not a safetensors file");
    const auto length = storedNumber<std::uint64_t>(bytes);
    if (length > limits::cardBytes)
        throw ModelError("has a table of " + std::to_string(length) + " bytes, and the limit is " +
                         std::to_string(limits::cardBytes));
    if (length > bytes.size() - lengthBytes)
        throw ModelError("is cut short");
    return bytes.substr(lengthBytes, std::size_t(length));
}

std::string describe(const std::vector<int>& shape) {
    std::string text;
    for (const int size : shape)
        text += (text.empty() ? "" : ",") + std::to_string(size);
    return "[" + text.substr(0, 60) + "]";
}

} // namespace

Safetensors::Safetensors(std::string_view bytes)
    : table_(JsonFields::parse(tableText(bytes))), data_(bytes.substr(lengthBytes + tableText(bytes).size())) {}

std::vector<int> Safetensors::shape(const std::string& name, std::size_t rank) const {
    const JsonFields entry = table_.object(name.c_str());
    return within(inQuotes(name), [&] {
        std::vector<int> sizes = entry.integers("shape", 1, anySize);
        if (sizes.size() != rank)
            throw ModelError("must have " + std::to_string(rank) + " dimensions, but is " + describe(sizes));
        return sizes;
    });
}

StoredWeights Safetensors::read(const std::string& name, const std::vector<int>& expected) const {
    const std::vector<int> sizes = shape(name, expected.size());
    return within(inQuotes(name), [&] {
        if (sizes != expected)
            throw ModelError("must be " + describe(expected) + ", but is " + describe(sizes));
        const JsonFields entry = table_.object(name.c_str());
        const std::string type = entry.text("dtype");
        if (type != "F16" && type != "F32")
            throw ModelError("must be of type F16 or F32, but is " + inQuotes(type));
        const int length = std::accumulate(sizes.begin(), sizes.end(), type == "F16" ? 2 : 4, std::multiplies());
        const std::vector<int> offsets = entry.integers("data_offsets", 0, anySize);
        if (offsets.size() != 2 || offsets[1] - offsets[0] != length)
            throw ModelError("its 'data_offsets' do not fit its shape");
        if (std::size_t(offsets[1]) > data_.size())
            throw ModelError("the file is cut short");

        const std::string_view bytes = data_.substr(offsets[0], length);
        StoredWeights weights;
        if (type == "F16")
            weights.halves = storedNumbers<std::uint16_t>(bytes);
        else
            weights.floats = storedNumbers<float>(bytes);
        if (!std::ranges::all_of(weights.halves, isFiniteHalf) ||
            !std::ranges::all_of(weights.floats, [](float weight) { return std::isfinite(weight); }))
            throw ModelError("holds a weight that is not finite");
        return weights;
    });
}

} // namespace lull
