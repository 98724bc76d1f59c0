#include "Models/Espresso/ModelLoader.h"
#include "Source/Render/AudioReader.h"
#include "Source/Render/Formats.h"
#include "Source/Render/Renderer.h"
#include "Source/Render/Text.h"
#include "Tests/Support/Signals.h"

#include <catch2/catch.hpp>

#include <random>

namespace {

using namespace lull;
namespace fs = std::filesystem;

struct Folder {
    Folder() { fs::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    [[nodiscard]] auto entries() const { return std::distance(fs::directory_iterator(path), {}); }

    fs::path path = fs::temp_directory_path() / ("lull-test-" + std::to_string(std::random_device()()));
};

fs::path speechFile() {
    return test::sourceFolder() / "Tests/Data/speech.wav";
}

test::Signal readOn(AudioReader& reader, std::size_t frames) {
    test::Signal samples(frames);
    samples.resize(reader.read(samples.data(), frames));
    return samples;
}

/// Takes a second of speech, to keep the tests short.
fs::path shortSpeech(const Folder& folder) {
    fs::path file = folder.path / "speech.wav";
    fs::copy_file(speechFile(), file);
    fs::resize_file(file, 44 + 2 * 22050);
    return file;
}

} // namespace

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

TEST_CASE("Any bytes become one line of UTF-8 that a terminal only shows") {
    CHECK(printable("é 日本 🎙") == "é 日本 🎙");
    CHECK(printable("a\n\x1B[2J\xC2\x9B\xE9") == "a\\x0a\\x1b[2J\\xc2\\x9b\\xe9");
    CHECK(asUtf8("Zo\xEB") == "Zoë");
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        std::string bytes(random() % 12, '\0');
        for (char& byte : bytes)
            byte = static_cast<char>(random());
        const std::string shown = printable(bytes);
        REQUIRE(asUtf8(shown) == shown);
        REQUIRE(printable(shown) == shown);
        REQUIRE(shown.find_first_of("\n\r\x1B") == std::string::npos);
    }
}

TEST_CASE("A temporary file vanishes unless it is published, and replaces only when told to") {
    const auto naming = GENERATE(TemporaryFile::Naming::noneIfPossible, TemporaryFile::Naming::hidden);
    const Folder folder;
    const fs::path target = folder.path / "target";
    const auto publish = [&](std::string_view content, bool replace) {
        TemporaryFile temporary(target, naming);
        temporary.file().write(content);
        temporary.publish(replace);
    };
    TemporaryFile(target, naming).file().write("unfinished");
    CHECK(folder.entries() == 0);
    publish("1", false);
    CHECK_THROWS_AS(publish("22", false), OutputExists);
    CHECK(fs::file_size(target) == 1);
    publish("333", true);
    CHECK(fs::file_size(target) == 3);
    CHECK(folder.entries() == 1);
}

TEST_CASE("A render gives the engine's samples, and a cancelled one leaves no trace") {
    const Folder folder;
    const fs::path input = shortSpeech(folder);
    const fs::path output = cleanedName(input);
    Renderer renderer(builtInModel(), {});
    CHECK_THROWS_AS(renderer.render({input, output, [](const RenderProgress&) { return false; }}), RenderCancelled);
    CHECK(folder.entries() == 1);

    std::vector<double> shares;
    const RenderResult result =
        renderer.render({input, output, [&](const RenderProgress& progress) {
                             shares.push_back(progress.secondsDone / progress.secondsTotal.value_or(0));
                             return true;
                         }});
    CHECK(shares.size() > 2);
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);

    AudioReader original(input);
    test::Signal expected = test::denoise(readOn(original, 100000), result.sampleRate);
    for (float& sample : expected)
        sample = static_cast<float>(quantise(sample, 16)) / 32768;
    CHECK(result.frames == std::ssize(expected));
    CHECK((test::readWav(output) == expected));
    CHECK_THROWS_AS(renderer.render({input, output, {}}), OutputExists);

    RenderOptions overwriting;
    overwriting.overwrite = true;
    CHECK_THROWS_WITH(Renderer(builtInModel(), overwriting).render({input, input, {}}),
                      Catch::Contains("one of the inputs"));
}

TEST_CASE("A reader seeks to the samples that it would have read") {
    const std::string extension = GENERATE("aiff", "flac", "ogg", "mp3", "m4a");
    CAPTURE(extension);
    const Folder folder;
    const fs::path file = folder.path / ("a." + extension);
    Renderer(builtInModel(), {}).render({shortSpeech(folder), file, {}});

    AudioReader reader(file);
    const test::Signal whole = readOn(reader, 100000);
    REQUIRE(whole.size() > 22000);
    for (const std::size_t frame : {15000U, 9001U, 20000U}) {
        reader.seek(static_cast<std::int64_t>(frame));
        CHECK(test::snrDb(readOn(reader, 2000), test::View(whole).subspan(frame, 2000)) > 90);
    }
    reader.seek(1000000);
    CHECK(readOn(reader, 10).empty());
    reader.seek(0);
    CHECK(readOn(reader, 100000).size() == whole.size());
}
