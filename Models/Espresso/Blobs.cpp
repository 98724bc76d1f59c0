#include "Models/Espresso/Blobs.h"

#include "Base/StoredNumbers.h"
#include "Models/ModelError.h"

#include <algorithm>
#include <cmath>

namespace lull::espresso {
namespace {

std::uint64_t takeNumber(std::string_view& bytes) {
    if (bytes.size() < sizeof(std::uint64_t))
        throw ModelError("is cut short inside its table of blobs");
    const auto number = storedNumber<std::uint64_t>(bytes);
    bytes.remove_prefix(sizeof number);
    return number;
}

} // namespace

Blobs::Blobs(std::string_view bytes) {
    constexpr std::size_t entryBytes = 16;
    const std::uint64_t count = takeNumber(bytes);
    if (count > bytes.size() / entryBytes)
        throw ModelError("is cut short, or is not an Espresso weights file: it cannot hold the " +
                         std::to_string(count) + " blobs that it lists");

    std::string_view payloads = bytes.substr(count * entryBytes);
    for (std::uint64_t entry = 0; entry < count; ++entry) {
        const std::uint64_t id = takeNumber(bytes);
        const std::uint64_t size = takeNumber(bytes);
        if (size > payloads.size())
            throw ModelError("is cut short inside blob " + std::to_string(id));
        if (!blobs_.emplace(id, payloads.substr(0, size)).second)
            throw ModelError("lists blob " + std::to_string(id) + " twice");
        payloads.remove_prefix(size);
    }
}

StoredWeights Blobs::read(const BlobRef& blob) const {
    const std::string name = "blob " + std::to_string(blob.id);
    const auto found = blobs_.find(blob.id);
    if (found == blobs_.end())
        throw ModelError("does not match the graph: it has no " + name);
    const std::string_view bytes = found->second;
    if (const std::size_t needed = blob.count * (blob.half ? 2 : 4); bytes.size() != needed)
        throw ModelError("does not match the graph: " + name + " has " + std::to_string(bytes.size()) +
                         " bytes, and its layer needs " + std::to_string(needed));

    StoredWeights weights;
    if (blob.half)
        weights.halves = storedNumbers<std::uint16_t>(bytes);
    else
        weights.floats = storedNumbers<float>(bytes);
    if (!std::ranges::all_of(weights.halves, isFiniteHalf) ||
        !std::ranges::all_of(weights.floats, [](float weight) { return std::isfinite(weight); }))
        throw ModelError(name + " holds a weight that is not finite");
    return weights;
}

} // namespace lull::espresso
