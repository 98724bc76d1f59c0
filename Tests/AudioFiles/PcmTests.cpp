#include "Source/AudioFiles/Pcm.h"

#include <catch2/catch.hpp>

#include <random>

using namespace lull;

TEST_CASE("Every stored value of every sample format survives a round trip") {
    std::mt19937 random(1);
    for (const char* name :
         {"u8", "s8", "mulaw", "alaw", "s16le", "s16be", "u16le", "s24le", "s24be", "s32le", "s32be"}) {
        CAPTURE(name);
        const SampleFormat format = sampleFormatNamed(name).value_or(SampleFormat());
        REQUIRE(nameOf(format) == name);
        std::string bytes(12288, '\0');
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bytes[i] = static_cast<char>(i < 256 ? i : random());
        std::vector<double> samples(bytes.size() / static_cast<std::size_t>(format.bytes));
        decodePcm(format, bytes.data(), samples);
        std::string again;
        encodePcm(format, samples, again);
        CHECK((again == bytes));

        samples = {1, 1e9, -1e9};
        encodePcm(format, samples, again);
        decodePcm(format, again.data(), samples);
        CHECK(samples[0] > 0.98);
        CHECK(samples[1] == samples[0]);
        CHECK(samples[2] < -0.98);
    }
}
