#include "Models/BuiltInModels.h"
#include "Source/App/AppSettings.h"
#include "Source/App/AudioRoute.h"
#include "Source/App/Exporter.h"
#include "Source/App/Overview.h"
#include "Source/App/Paths.h"
#include "Tests/Hosts/Eventually.h"
#include "Tests/Plugin/Hosting.h"

#include <catch2/catch.hpp>

using namespace lull;
using namespace lull::app;
using namespace lull::test;
namespace fs = std::filesystem;

namespace {

constexpr int rate = 48000;
constexpr std::size_t block = 480;

fs::path sample() {
    return sourceFolder() / "Resources/sample.wav";
}

struct Folder {
    Folder() { fs::create_directory(path); }
    ~Folder() { file.deleteRecursively(); }
    [[nodiscard]] auto fileCount() const { return std::distance(fs::directory_iterator(path), {}); }

    juce::File file = juce::File::createTempFile("lull");
    fs::path path = toPath(file);
};

/// The app's audio thread, called as a sound card would call it.
struct Card {
    explicit Card(int sampleRate = rate) { route.prepare(sampleRate, 1); }

    Signal play(View input) {
        Signal left(input.size(), 1.0F);
        Signal right = left;
        const float* inputs = input.data();
        const std::array outputs{left.data(), right.data()};
        route.audioDeviceIOCallbackWithContext(&inputs, 1, outputs.data(), 2, static_cast<int>(input.size()), {});
        CHECK(left == right);
        return left;
    }

    /// Lets the disk keep up, however busy the machine is.
    Signal playFile(std::size_t blocks) {
        Signal output;
        while (blocks-- > 0) {
            REQUIRE(eventually([&] { return player.ready(block); }));
            const auto next = play(Signal(block));
            output.insert(output.end(), next.begin(), next.end());
        }
        return output;
    }

    plugin::Processor processor;
    Player player{builtInModel()};
    AudioRoute route{processor, player};
};

ExportProgress finish(const Exporter& exporter) {
    REQUIRE(eventually([&] { return !exporter.progress().running; }));
    return exporter.progress();
}

Outline finish(const Overview& overview) {
    REQUIRE(eventually([&] { return overview.outline().finished; }));
    return overview.outline();
}

} // namespace

TEST_CASE("Settings of version 1 open whole, and are written as they were") {
    const auto text = readText(sourceFolder() / "Tests/App/Saved/app-1.json");
    const AppSettings expected{
        {"ALSA", "USB \"Studio\" マイク", "Headphones", 2, true},
        {{.reductionDb = 18.5F, .link = true}, "an earlier model", "0123456789abcdef", {1100, 750}},
        "/recordings/Année 1"};
    CHECK(readSettings(text) == expected);
    CHECK(writeSettings(expected) == text);
    CHECK(readSettings("\xef\xbb\xbf" + text) == expected);
    for (std::size_t length = 0; length + 2 < text.size(); ++length)
        REQUIRE(readSettings(text.substr(0, length)) == AppSettings());
    CHECK(readSettings(R"({"format": "lull-app", "version": 9, "device": {"input": "a", "output": 3}})").device ==
          DeviceChoice{"", "a", ""});
}

TEST_CASE("The microphone is silent until monitoring is on, and then is cleaned on both sides") {
    const auto input = noisySpeech(rate, 0.2);
    Stream stream(builtInModel(), {rate, 1});
    Card card;
    CHECK(card.play(input) == Signal(input.size()));
    run(stream, input);
    card.route.setMonitoring(true);
    const auto heard = card.play(input);
    const auto expected = run(stream, input);
    CHECK(std::equal(heard.begin() + rate / 50, heard.end(), expected.begin() + rate / 50));
    CHECK(std::abs(heard[0]) < std::abs(expected[0]) / 100);
}

TEST_CASE("Switching between before and after leaves no gap and loses no time") {
    Card card;
    card.player.open(sample());
    card.player.setPlaying(true);
    auto heard = card.playFile(100);
    card.player.setBefore(true);
    const auto later = card.playFile(20);
    heard.insert(heard.end(), later.begin(), later.end());

    auto file = readWav(sample());
    file.resize(heard.size());
    Stream stream(builtInModel(), {rate, 1});
    const auto after = run(stream, file);
    const auto before = delayed(file, static_cast<std::size_t>(stream.latency()));
    const auto part = [](View signal, std::size_t first, std::size_t blocks) {
        return signal.subspan(first * block, blocks * block);
    };
    CHECK(snrDb(part(heard, 70, 30), part(after, 70, 30)) > 20);
    CHECK(snrDb(part(heard, 102, 18), part(before, 102, 18)) > 100);
    // In the fade itself the sound is never further from the original than the cleaned one is.
    CHECK(snrDb(part(heard, 100, 2), part(before, 100, 2)) >= snrDb(part(after, 100, 2), part(before, 100, 2)));
    CHECK(card.player.seconds() == Approx(1.2));
}

TEST_CASE("A recording plays at its own speed on a device of another rate, from where it is sought") {
    const auto file = sourceFolder() / "Tests/Data/speech.wav";
    constexpr int cardRate = 44100;
    Card card(cardRate);
    card.player.open(file);
    card.player.setBefore(true);
    card.player.seek(1.0);
    card.player.setPlaying(true);
    const auto heard = card.playFile(100);

    const auto whole = speech(cardRate, 3.0);
    const auto expected = View(whole).subspan(cardRate, heard.size());
    const auto lag = static_cast<std::size_t>(bestLag(expected, heard, cardRate / 10));
    CHECK(siSdrDb(View(heard).subspan(4800), View(delayed(expected, lag)).subspan(4800)) > 25);

    card.player.seek(1e6);
    REQUIRE(eventually([&] {
        card.play(Signal(block));
        return card.player.ended();
    }));
}

TEST_CASE("The outline follows the settings, and names what is wrong with a file") {
    Overview overview(builtInModel());
    overview.show(sample(), {.reductionDb = 0});
    const auto untouched = finish(overview);
    CHECK(untouched.frames == std::ssize(readWav(sample())));
    CHECK(untouched.before.size() > 4000);
    CHECK(untouched.after == untouched.before);

    overview.show(sample(), {.reductionDb = 10});
    overview.show(sample(), {});
    const auto cleaned = finish(overview);
    CHECK(cleaned.before == untouched.before);
    CHECK(std::ranges::min(View(cleaned.after).first(500)) < std::ranges::min(View(cleaned.before).first(500)) / 2);

    overview.show(sourceFolder() / "CMakeLists.txt", {});
    CHECK_THAT(finish(overview).error, Catch::Contains("CMakeLists.txt"));
    CHECK(overview.outline().before.empty());
}

TEST_CASE("Exporting keeps what is there, and carries on past a failure") {
    const Folder folder;
    std::ofstream(folder.path / "taken.wav") << "mine";
    Exporter exporter(builtInModel());
    exporter.start({{sample(), folder.path / "taken.wav"},
                    {folder.path / "absent.wav", folder.path / "never.wav"},
                    {sample(), folder.path / "new.wav"}},
                   {});
    const auto end = finish(exporter);
    CHECK(end.needsAttention);
    CHECK_THAT(end.message, Catch::StartsWith("Saved 1 of 3") && Catch::Contains("taken.wav is already there") &&
                                Catch::Contains("absent.wav"));
    CHECK(readText(folder.path / "taken.wav") == "mine");
    CHECK(folder.fileCount() == 2);

    const auto original = readText(folder.path / "new.wav");
    RenderOptions replace;
    replace.overwrite = true;
    exporter.start({{folder.path / "new.wav", folder.path / "new.wav"}}, replace);
    CHECK(finish(exporter).needsAttention);
    CHECK(readText(folder.path / "new.wav") == original);
}

TEST_CASE("Cancelling an export leaves only whole files") {
    const Folder folder;
    std::vector<ExportItem> items(1000, {sample(), {}});
    for (std::size_t index = 0; index < items.size(); ++index)
        items[index].output = folder.path / (std::to_string(index) + ".wav");
    Exporter exporter(builtInModel());
    exporter.start(items, {});
    REQUIRE(eventually([&] { return exporter.progress().fraction > 0; }));
    exporter.cancel();
    CHECK_THAT(finish(exporter).message,
               Catch::Contains("Cancelled: " + std::to_string(folder.fileCount()) + ".wav was not written"));
    for (const auto& file : fs::directory_iterator(folder.path))
        CHECK(readWav(file).size() == readWav(sample()).size());
}
