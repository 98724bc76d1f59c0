#include "Models/BuiltInModels.h"
#include "Tests/Support/Signals.h"

#include <catch2/catch.hpp>
#include <dlfcn.h>
#include <ladspa.h>

using namespace lull;
using namespace lull::test;

namespace {

const LADSPA_Descriptor* descriptor(unsigned long index) {
    static void* library = dlopen(LULL_LADSPA, RTLD_NOW);
    REQUIRE(library != nullptr);
    return reinterpret_cast<LADSPA_Descriptor_Function>(dlsym(library, "ladspa_descriptor"))(index);
}

/// Runs in place, in blocks from 32 to 2048, and returns the reported latency.
float runPlugin(std::vector<Signal>& channels, unsigned long rate, float reduction) {
    const LADSPA_Descriptor& plugin = *descriptor(channels.size() - 1);
    LADSPA_Handle instance = plugin.instantiate(&plugin, rate);
    float latency = -1;
    plugin.connect_port(instance, 0, &reduction);
    plugin.connect_port(instance, 1, &latency);
    plugin.activate(instance);
    for (std::size_t start = 0, call = 0; start < channels[0].size(); ++call) {
        const std::size_t count = std::min(std::size_t{32} << call % 7, channels[0].size() - start);
        for (std::size_t port = 0; port < 2 * channels.size(); ++port)
            plugin.connect_port(instance, 2 + port, &channels[port % channels.size()][start]);
        plugin.run(instance, count);
        start += count;
    }
    plugin.cleanup(instance);
    return latency;
}

} // namespace

TEST_CASE("the labels and ids that hosts store never change") {
    CHECK(std::string(descriptor(0)->Label) == "lull_mono");
    CHECK(std::string(descriptor(1)->Label) == "lull_stereo");
    CHECK(descriptor(0)->UniqueID == 5002572);
    CHECK(descriptor(1)->UniqueID == 5002573);
    CHECK(descriptor(2) == nullptr);
}

TEST_CASE("with shared buffers and a changing block size it gives the engine's samples") {
    std::vector<Signal> channels;
    for (int count = GENERATE(1, 2); count > 0; --count)
        channels.push_back(whiteNoise(12000, 0.1F, count));
    Stream engine(builtInModel(), {48000, int(channels.size())}, {.reductionDb = 18});
    const std::vector expected = run(engine, channels);
    CHECK(runPlugin(channels, 48000, 18) == float(engine.latency()));
    CHECK((channels == expected));
}

TEST_CASE("at a rate that the engine does not take, audio passes unchanged") {
    const std::vector input{whiteNoise(999, 0.1F, 1), whiteNoise(999, 0.1F, 2)};
    std::vector output = input;
    CHECK(runPlugin(output, 384000, 30) == 0);
    CHECK((output == input));
}
