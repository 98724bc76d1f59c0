#include "Models/Espresso/Card.h"

#include "Base/JsonFields.h"
#include "Engine/Settings.h"
#include "Models/Espresso/Limits.h"
#include "Models/ModelError.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace lull {
namespace {

BandLevelsSpec readBandLevels(const JsonFields& fields, int sampleRate) {
    BandLevelsSpec spec{.window = fields.integer("window", 16, limits::span),
                        .centres = fields.numbers("centres", 0, float(sampleRate) / 2),
                        .averageSeconds = fields.number("average_seconds", 0.25F, 60)};
    if (!std::has_single_bit(unsigned(spec.window)))
        throw ModelError("'window' must be a power of two");
    if (std::ranges::adjacent_find(spec.centres, std::greater_equal()) != spec.centres.end())
        throw ModelError("'centres' must rise");
    return spec;
}

} // namespace

Card readCard(std::string_view text) {
    const JsonFields fields = JsonFields::parse(text);
    if (fields.has("layers"))
        throw ModelError("is a graph; give the model's card, the small JSON file that names it");
    const int version = fields.integer("format_version", 1, std::numeric_limits<int>::max());
    if (version > newestCardVersion)
        throw ModelError("has format version " + std::to_string(version) + ", and this release reads up to " +
                         std::to_string(newestCardVersion) + "; update Lull");

    Card card{fields.text("graph"), fields.text("weights"), {}};
    ModelSpec& spec = card.spec;
    spec.name = fields.has("name") ? fields.text("name") : "unnamed";
    spec.sampleRate = fields.integer("sample_rate", minSampleRate, maxSampleRate);
    spec.inputDelays = fields.integers("input_delays", 0, limits::span);
    spec.outputDelay = fields.integer("output_delay", 0, limits::span);
    if (spec.inputDelays.empty())
        throw ModelError("'input_delays' is empty");
    if (fields.has("band_levels")) {
        if (version < 2)
            throw ModelError("'band_levels' needs format version 2");
        spec.bandLevels = readBandLevels(fields.object("band_levels"), spec.sampleRate);
    }
    return card;
}

void checkCardFits(const ModelSpec& spec, int networkInputs, int hop) {
    const auto described = std::ssize(spec.inputDelays) + (spec.bandLevels ? 1 : 0);
    if (described != networkInputs)
        throw ModelError("describes " + std::to_string(described) + " inputs, and the graph takes " +
                         std::to_string(networkInputs));
    if (spec.bandLevels && std::ssize(spec.bandLevels->centres) != hop)
        throw ModelError("'centres' must list " + std::to_string(hop) + " bands, one for each sample of a hop");
}

} // namespace lull
