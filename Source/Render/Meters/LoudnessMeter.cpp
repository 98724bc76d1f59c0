#include "Source/Render/Meters/LoudnessMeter.h"

#include <ebur128.h>

#include <bit>
#include <cmath>

namespace lull {

namespace {

constexpr std::uint32_t lowFrequency = 0x8;
constexpr std::uint32_t backPair = 0x30;
constexpr std::uint32_t sidePair = 0x600;

/// The standard leaves out the bass channel, and counts those beside the listener 1.5 dB more.
int roleOf(std::uint32_t position, std::uint32_t mask) {
    const std::uint32_t surround = (mask & sidePair) != 0 ? sidePair : backPair;
    return position == lowFrequency     ? EBUR128_UNUSED
           : (position & surround) != 0 ? EBUR128_LEFT_SURROUND
                                        : EBUR128_CENTER;
}

} // namespace

struct LoudnessMeter::Library {
    ebur128_state* state = nullptr;
};

LoudnessMeter::LoudnessMeter(int sampleRate, std::size_t channels, std::uint32_t channelMask)
    : library_(std::make_unique<Library>()) {
    library_->state = ebur128_init(static_cast<unsigned>(channels), static_cast<unsigned long>(sampleRate),
                                   EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM);
    if (library_->state == nullptr)
        throw std::bad_alloc();
    std::uint32_t remaining = channelMask;
    for (unsigned channel = 0; channel < channels; ++channel) {
        const std::uint32_t position = remaining == 0 ? 0 : 1U << std::countr_zero(remaining);
        remaining &= ~position;
        ebur128_set_channel(library_->state, channel, roleOf(position, channelMask));
    }
}

LoudnessMeter::~LoudnessMeter() {
    ebur128_destroy(&library_->state);
}

void LoudnessMeter::add(std::span<const float> samples) {
    ebur128_add_frames_float(library_->state, samples.data(), samples.size() / library_->state->channels);
}

std::optional<double> LoudnessMeter::lufs() const {
    double loudness = 0;
    ebur128_loudness_global(library_->state, &loudness);
    return std::isfinite(loudness) ? std::optional(loudness) : std::nullopt;
}

} // namespace lull
