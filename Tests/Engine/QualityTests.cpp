// How the built-in models behave through the stream, on the project's own synthetic speech.
// Cases tagged [!shouldfail] are known faults (docs/scores.md). They fail the run once they are mended.
// Catch judges that tag for a whole case, so each model has its own.

#include "Engine/AlignedStream.h"
#include "Tests/Engine/Spectrum.h"
#include "Tests/Support/EachModel.h"

#include <catch2/catch.hpp>

#include <numbers>
#include <numeric>

using namespace lull;
using namespace lull::test;

namespace {

constexpr int rate = 48000;
constexpr std::size_t second = rate;
constexpr Settings unlimited{.reductionDb = maxReductionDb};

/// Most of its power is below 1 kHz, as with a fan or traffic.
Signal rumble(std::size_t length, float rms, unsigned seed) {
    Signal noise = whiteNoise(length, rms * 0.31F, seed);
    for (std::size_t i = 1; i < length; ++i)
        noise[i] += 0.95F * noise[i - 1];
    return noise;
}

Signal hum(std::size_t length, double hertz) {
    return sum(sum(tone(rate, hertz, length, 0.02F), tone(rate, 3 * hertz, length, 0.01F)),
               tone(rate, 5 * hertz, length, 0.005F));
}

double gainDb(View output, View input, std::size_t start, std::size_t length) {
    return levelDb(output.subspan(start, length)) - levelDb(input.subspan(start, length));
}

/// The gain on the part of the output that follows the speech.
double speechGainDb(View output, View clean) {
    return 20 * std::log10(std::inner_product(clean.begin(), clean.end(), output.begin(), 0.0) /
                           std::inner_product(clean.begin(), clean.end(), clean.begin(), 0.0));
}

/// Where the voice starts after each pause.
std::vector<std::size_t> onsets(View clean) {
    constexpr std::size_t frame = second / 200;
    std::vector<std::size_t> found;
    std::size_t quietFrames = 0;
    for (std::size_t start = 0; start + frame <= clean.size(); start += frame) {
        const bool speaking = levelDb(clean.subspan(start, frame)) > -42;
        if (speaking && quietFrames * frame >= second / 5)
            found.push_back(start);
        quietFrames = speaking ? 0 : quietFrames + 1;
    }
    return found;
}

} // namespace

TEST_CASE("each model cleans as well as it did when it was trained") {
    // Each score is about 0.3 dB under the shipped model's.
    const auto [name, inHiss, inRumble] = GENERATE(table<std::string, double, double>({{"offline", 14.7, 13.1},
                                                                                       {"lookahead", 14.7, 13.1},
                                                                                       {"studio", 14.7, 12.9},
                                                                                       {"live", 14.5, 12.0},
                                                                                       {"aid-8", 10.3, 11.4}}));
    const auto model = builtInModel(name);
    const Signal clean = speech(rate, 8);
    const Signal hissing = sum(clean, whiteNoise(clean.size(), 0.03F, 1));
    const Signal rumbling = sum(clean, rumble(clean.size(), 0.03F, 2));
    CHECK(siSdrDb(denoise(model, hissing, rate), clean) > inHiss);
    CHECK(siSdrDb(denoise(model, rumbling, rate), clean) > inRumble);
    CHECK(siSdrDb(denoise(model, rumbling, rate, {.economy = true}), clean) > inRumble - 0.2);
}

namespace {

/// Its second difference, which rises by 12 dB an octave.
Signal highsOf(View signal) {
    Signal highs(signal.size());
    for (std::size_t i = 2; i < signal.size(); ++i)
        highs[i] = signal[i] - 2 * signal[i - 1] + signal[i - 2];
    return highs;
}

double dropDb(const std::shared_ptr<const Model>& model, const Signal& noise) {
    return -gainDb(denoise(model, noise, rate, unlimited), noise, 0, noise.size() - second / 10);
}

} // namespace

TEST_CASE("clean speech keeps its level, in every third of an octave from 100 Hz to 16 kHz too") {
    const auto model = eachModel();
    CAPTURE(model->name());
    // The synthetic voice ends at 11 kHz. Its own highs, shifted up, fill the rest. Shifting also sends a copy down,
    // which would be a rumble under each s if it were not filtered out.
    const Signal voice = speech(rate, 8);
    Signal shifted = highsOf(voice);
    for (std::size_t i = 0; i < shifted.size(); ++i)
        shifted[i] *= 0.1F * float(std::cos(double(i) * 1.1));
    const Signal clean = sum(voice, highsOf(shifted));

    const Signal output = denoise(model, clean, rate);
    CHECK(levelDb(output) == Approx(levelDb(clean)).margin(0.3));
    for (int band = -10; band <= 12; ++band) {
        const double hertz = 1000 * std::pow(2.0, band / 3.0);
        CAPTURE(hertz);
        CHECK(bandLevelDb(output, rate, hertz, hertz / 4) ==
              Approx(bandLevelDb(clean, rate, hertz, hertz / 4)).margin(2));
    }
}

TEST_CASE("steady noise and hum each fall by 30 dB") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const std::size_t length = 5 * second;
    CHECK(dropDb(model, whiteNoise(length, 0.02F, 1)) > 30);
    CHECK(dropDb(model, rumble(length, 0.02F, 2)) > 30);
    CHECK(dropDb(model, hum(length, 50)) > 30);
    CHECK(dropDb(model, hum(length, 60)) > 30);
}

TEST_CASE("a whine of any pitch falls by 30 dB") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const double hertz = GENERATE(1000, 3100, 5200);
    CHECK(dropDb(model, tone(rate, hertz, 5 * second, 0.02F)) > 30);
}

namespace {

constexpr std::size_t longPause = 4 * second;

/// The first sentence, between two long pauses. It has been quiet for 0.2 s when the second one begins.
Signal loneSentence() {
    const Signal voice = speech(rate, 8);
    const std::vector starts = onsets(voice);
    Signal sentence(longPause);
    sentence.insert(sentence.end(), &voice[starts.at(0)], &voice[starts.at(1)]);
    sentence.resize(sentence.size() + longPause);
    return sentence;
}

/// It slides down from `hertz`, with an unsteady pitch and two wide resonances.
Signal scream(double hertz) {
    const Signal roughness = rumble(second, 0.03F, 7);
    Signal voice = whiteNoise(second, 0.002F, 8);
    double phase = 0;
    for (std::size_t i = 0; i < second; ++i) {
        const double time = double(i) / rate;
        const double pitch = hertz * (1 - 0.25 * time * time) * (1 + roughness[i]);
        phase += 2 * std::numbers::pi * pitch / rate;
        const auto resonance = [&](int harmonic, double centre) {
            return 1 / (1 + std::pow((harmonic * pitch - centre) / 400, 2));
        };
        for (int harmonic = 1; harmonic <= 6; ++harmonic)
            voice[i] += float(0.15 * (resonance(harmonic, 1300) + 0.4 * resonance(harmonic, 3200)) *
                              std::sin(harmonic * phase) * std::min(1.0, 20 * std::min(time, 1 - time)));
    }
    return voice;
}

/// The least that drones of several pitches fall, in dB.
struct DroneFalls {
    double beforeSpeech = maxReductionDb, afterSpeech = maxReductionDb;
};

DroneFalls droneFalls(const std::shared_ptr<const Model>& model) {
    const Signal voice = loneSentence();
    DroneFalls least;
    for (const double hertz : {88, 123, 172, 241}) {
        Signal noise = rumble(voice.size(), 0.002F, 9);
        for (int harmonic = 1; harmonic <= 10; ++harmonic)
            noise = sum(noise, tone(rate, harmonic * hertz, noise.size(), 0.006F / float(harmonic)));
        const Signal output = denoise(model, sum(voice, noise), rate);
        least.beforeSpeech = std::min(least.beforeSpeech, -gainDb(output, noise, 2 * second, 3 * second / 2));
        least.afterSpeech = std::min(least.afterSpeech, -gainDb(output, noise, noise.size() - 2 * second, 2 * second));
    }
    return least;
}

} // namespace

TEST_CASE("a motor's drone falls by 20 dB before anyone has spoken, and afterwards") {
    const std::string name = GENERATE("offline", "lookahead", "studio");
    CAPTURE(name);
    const DroneFalls falls = droneFalls(builtInModel(name));
    CHECK(falls.beforeSpeech > 20);
    CHECK(falls.afterSpeech > 20);
}

TEST_CASE("live removes a motor's drone once someone has spoken") {
    CHECK(droneFalls(builtInModel("live")).afterSpeech > 20);
}

TEST_CASE("live removes a motor's drone before anyone has spoken", "[!shouldfail]") {
    CHECK(droneFalls(builtInModel("live")).beforeSpeech > 20);
}

TEST_CASE("faint noise does not come back after a sentence") {
    const auto model = eachBandModel();
    const float noiseRms = GENERATE(0.003F, 0.001F); // 24 and 34 dB under the speech
    CAPTURE(model->name(), noiseRms);
    const Signal voice = loneSentence();
    const Signal noise = rumble(voice.size(), noiseRms, 10);
    const Signal output = denoise(model, sum(voice, noise), rate);
    CHECK(gainDb(output, noise, noise.size() - longPause, 3 * second / 4) < -22);
}

TEST_CASE("a scream keeps its level") {
    const auto model = eachBandModel();
    const double hertz = GENERATE(700, 1100);
    CAPTURE(model->name(), hertz);
    Signal voice = loneSentence();
    const std::size_t start = voice.size() - longPause;
    std::ranges::copy(scream(hertz), &voice[start]);
    const Signal output = denoise(model, sum(voice, rumble(voice.size(), 0.001F, 11)), rate);
    CHECK(gainDb(output, voice, start, second) > -3);
}

TEST_CASE("noise is down within a quarter of a second of the start, without a click") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const Signal noise = GENERATE(whiteNoise(4 * second, 0.02F, 3), rumble(4 * second, 0.02F, 4));
    const Signal output = denoise(model, noise, rate);
    CHECK(gainDb(output, noise, second / 4, second / 10) ==
          Approx(gainDb(output, noise, 3 * second, second / 2)).margin(3));
    CHECK(std::ranges::max(View(output).first(second / 4)) < std::ranges::max(noise) / 2);
}

TEST_CASE("a limit on the reduction is met by noise, and never passed by a held note") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const float limit = GENERATE(6.0F, 12.0F, 24.0F);
    const Signal noise = rumble(3 * second, 0.02F, 5);
    const double drop = -gainDb(denoise(model, noise, rate, {.reductionDb = limit}), noise, second, second);
    CHECK(drop >= (limit == 24 ? 20 : limit - 1));
    CHECK(drop <= limit + 1);

    const Signal note = hum(3 * second, 220);
    CHECK(-gainDb(denoise(model, note, rate, {.reductionDb = limit}), note, second, second) <= limit + 0.1);
}

TEST_CASE("a quiet talker is treated as a loud one") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const Signal clean = speech(rate, 3);
    const Signal noisy = noisySpeech(rate, 3);
    const Signal expected = denoise(model, noisy, rate);
    for (const double level : {-15.0, -35.0, -55.0}) {
        const auto gain = float(std::pow(10.0, (level - levelDb(noisy)) / 20));
        const Signal output = scaled(denoise(model, scaled(noisy, gain), rate), 1 / gain);
        CHECK(speechGainDb(output, clean) == Approx(speechGainDb(expected, clean)).margin(0.5));
        for (std::size_t start = 0; start < clean.size(); start += second / 10)
            if (levelDb(View(clean).subspan(start, second / 10)) > -32)
                CHECK(gainDb(output, clean, start, second / 10) > -3);
    }
}

namespace {

/// What words' first 50 ms lose or gain after ten seconds of silence or of noise, the worst first.
std::vector<double> onsetLossesDb(const std::shared_ptr<const Model>& model) {
    const Signal voice = speech(rate, 8);
    const std::vector starts = onsets(voice); // "Tall", "Please", "Some"
    REQUIRE(starts.size() >= 3);
    std::vector<double> losses;
    for (const std::size_t start : std::span(starts).first(3)) {
        const std::size_t lead = 10 * second;
        Signal clean(lead);
        clean.insert(clean.end(), &voice[start], &voice[start + second / 2]);
        for (const std::size_t silence : {std::size_t{0}, lead}) {
            Signal noise = rumble(clean.size(), 0.009F, 6); // 15 dB under the speech
            std::fill_n(noise.begin(), silence, 0.0F);
            losses.push_back(std::abs(gainDb(denoise(model, sum(clean, noise), rate), clean, lead, second / 20)));
        }
    }
    std::ranges::sort(losses, std::greater{});
    return losses;
}

} // namespace

TEST_CASE("the t, p or s that opens a word is dipped no further than it was when each model was trained") {
    const auto [name, worst, nextWorst] = GENERATE(table<std::string, double, double>(
        {{"offline", 2, 2}, {"lookahead", 2, 2}, {"studio", 7.5, 5}, {"live", 12.5, 6.5}, {"aid-8", 12, 11}}));
    const std::vector losses = onsetLossesDb(builtInModel(name));
    CAPTURE(name, losses);
    CHECK(losses[0] < worst);
    CHECK(losses[1] < nextWorst);
}

TEST_CASE("studio keeps the t, p or s that opens a word", "[!shouldfail]") {
    CHECK(onsetLossesDb(builtInModel("studio")).front() < 3);
}

TEST_CASE("live keeps the t, p or s that opens a word", "[!shouldfail]") {
    CHECK(onsetLossesDb(builtInModel("live")).front() < 3);
}

TEST_CASE("aid-8 keeps the t, p or s that opens a word", "[!shouldfail]") {
    CHECK(onsetLossesDb(builtInModel("aid-8")).front() < 3);
}

TEST_CASE("ten minutes of one noise leave the last minute cleaned as well as the second") {
    constexpr std::size_t minute = std::size_t{60} * 16000;
    const auto model = eachBandModel();
    CAPTURE(model->name());
    Stream stream(model, {16000});
    std::array<double, 10> levels{};
    for (unsigned seed = 0; seed < levels.size(); ++seed)
        levels.at(seed) = levelDb(run(stream, rumble(minute, 0.02F, seed)));
    CHECK(levels.back() < levels[1] + 0.5);
}

namespace {

/// The SI-SDR of each pass of a looped clip.
std::vector<double> loopScores(const std::shared_ptr<const Model>& model, std::size_t passes, double seconds = 4) {
    const Signal clean = speech(16000, seconds);
    const Signal noisy = noisySpeech(16000, seconds);
    Signal looped;
    for (std::size_t pass = 0; pass < passes; ++pass)
        looped.insert(looped.end(), noisy.begin(), noisy.end());
    const Signal output = denoise(model, looped, 16000);
    std::vector<double> scores(passes);
    for (std::size_t pass = 0; pass < passes; ++pass)
        scores[pass] = siSdrDb(View(output).subspan(pass * clean.size(), clean.size()), clean);
    return scores;
}

} // namespace

TEST_CASE("the tenth pass of a loop is as good as the first") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const std::vector scores = loopScores(model, 10);
    CHECK(scores.back() == Approx(scores.front()).margin(0.3));
}

TEST_CASE("the model for files cleans a passage as well wherever its blocks fall, and at the very start") {
    const auto [worst, best] = std::ranges::minmax(loopScores(builtInModel(Use::files), 60, 3.2));
    CHECK(best - worst < 0.15);
}

TEST_CASE("the last pass of two hours is as good as the second", "[.slow]") {
    const auto model = eachModel();
    CAPTURE(model->name());
    const std::vector scores = loopScores(model, 1800);
    CHECK(scores.back() == Approx(scores[1]).margin(0.1));
}
