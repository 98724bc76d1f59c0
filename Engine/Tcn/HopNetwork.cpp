#include "Engine/Tcn/HopNetwork.h"

#include "Engine/Dsp/FloatSafety.h"

namespace lull {
namespace {

double hopsPerSecond(const TcnModel& model) {
    return double(model.sampleRate()) / model.weights().hop;
}

} // namespace

HopNetwork::HopNetwork(const TcnModel& model, const Kernel& kernel, std::size_t channels, std::size_t maxSamples)
    : model_(model), kernel_(kernel), weights_(model.packed(kernel.format)), hop_(model.weights().hop),
      width_(weights_.shape.width), maxHops_(maxSamples / hop_ + 1), feed_(model, kernel, channels, maxSamples),
      leader_(channels, hopsPerSecond(model)), maskNetwork_(model, kernel, channels, maxHops_),
      oldMaskShare_(hopsPerSecond(model)),
      states_(channels,
              {HopRing(model.weights().lookAhead, int(width_)), std::vector<float>(width_), std::vector<float>(width_),
               std::vector<float>(hop_), SampleWindow((maxHops_ + 1) * hop_, hop_)}),
      inputs_(maxHops_ * channels * weights_.encoder.view().inputs, 0.0F), energies_(maxHops_ * channels),
      encoded_(maxHops_ * channels * width_), linked_(maxHops_ * width_),
      frames_(maxHops_ * channels * paddedWidth(2 * int(hop_))) {}

void HopNetwork::setModes(bool link, bool economy) noexcept {
    wantedModes_ = {.link = link && states_.size() > 1, .economy = economy && model_.supportsEconomy()};
}

void HopNetwork::process(std::span<const Channel> channels, std::size_t count) noexcept {
    for (std::size_t c = 0; c < channels.size(); ++c)
        std::copy_n(feed_.append(c, channels[c].input, count) - model_.graphLatency(), count, channels[c].aligned);

    for (pendingSamples_ += count; pendingSamples_ >= hop_;) {
        std::size_t hops = pendingSamples_ / hop_;
        if (modes_ != wantedModes_) {
            if (const std::size_t phase = nextHop_ % economyStride; phase == 0)
                switchModes();
            else
                hops = std::min(hops, economyStride - phase);
        }
        runHops(hops, pendingSamples_ - hop_);
        pendingSamples_ -= hops * hop_;
    }

    // A hop's first sample goes out as its last comes in, which is the least wait that suits every block size.
    const std::size_t notYetDue = hop_ - 1 - pendingSamples_;
    for (std::size_t c = 0; c < channels.size(); ++c)
        std::copy_n(states_[c].output.end() - notYetDue - count, count, channels[c].cleaned);
}

void HopNetwork::switchModes() noexcept {
    if (nextHop_ > 0 && modes_.economy && !wantedModes_.economy)
        maskNetwork_.leaveEconomy();
    if (nextHop_ > 0 && modes_.link != wantedModes_.link) {
        if (wantedModes_.link)
            maskNetwork_.copyLane(leader_.channel(), 1);
        else
            maskNetwork_.copyLane(0, states_.size());
        for (ChannelState& state : states_)
            for (std::size_t i = 0; i < width_; ++i)
                state.oldMask[i] = state.mask[i] + oldMaskShare_.value() * (state.oldMask[i] - state.mask[i]);
        oldMaskShare_.jumpTo(1);
        oldMaskShare_.moveTo(0);
    }
    modes_ = wantedModes_;
}

void HopNetwork::runHops(std::size_t hops, std::size_t age) noexcept {
    const std::size_t lanes = modes_.link ? 1 : states_.size();
    applyMasks(maskNetwork_.process(encode(hops, age), nextHop_, hops, lanes, modes_.economy), hops);
    decode(hops);
    nextHop_ += hops;
}

const float* HopNetwork::encode(std::size_t hops, std::size_t age) noexcept {
    const MatrixView encoder = weights_.encoder.view();
    const std::size_t channels = states_.size();
    const std::size_t rows = hops * channels;
    for (std::size_t row = 0; row < rows; ++row)
        energies_[row] = feed_.writeHop(row % channels, age - row / channels * hop_, &inputs_[row * encoder.inputs]);
    kernel_.multiply(encoder, inputs_.data(), int(rows), encoded_.data(), {});
    kernel_.rectify(encoded_.data(), rows * width_);

    for (std::size_t hop = 0; hop < hops; ++hop) {
        for (std::size_t c = 0; c < channels; ++c)
            leader_.listen(c, energies_[hop * channels + c]);
        leader_.advance();
        if (modes_.link)
            leader_.blend(&encoded_[hop * channels * width_], width_, &linked_[hop * width_]);
    }
    return modes_.link ? linked_.data() : encoded_.data();
}

void HopNetwork::applyMasks(const float* masks, std::size_t hops) noexcept {
    float* row = encoded_.data();
    for (std::uint64_t hop = nextHop_; hop < nextHop_ + hops; ++hop) {
        if (!modes_.economy || hop % economyStride == 0) {
            for (std::size_t c = 0; c < states_.size(); ++c)
                std::copy_n(masks + (modes_.link ? 0 : c * width_), width_, states_[c].mask.data());
            masks += (modes_.link ? 1 : states_.size()) * width_;
        }
        const float oldShare = oldMaskShare_.next();
        for (ChannelState& state : states_) {
            if (float* waiting = state.waiting.slot(hop))
                std::swap_ranges(row, row + width_, waiting);
            const float* mask = state.mask.data();
            const float* oldMask = oldShare > 0 ? state.oldMask.data() : mask;
            for (std::size_t i = 0; i < width_; ++i)
                row[i] *= mask[i] + oldShare * (oldMask[i] - mask[i]);
            row += width_;
        }
    }
}

void HopNetwork::decode(std::size_t hops) noexcept {
    const std::size_t rows = hops * states_.size();
    const std::size_t frameWidth = paddedWidth(2 * int(hop_));
    const float bias = model_.weights().decoderBias;
    kernel_.multiply(weights_.decoder.view(), encoded_.data(), int(rows), frames_.data(), {});
    for (std::size_t row = 0; row < rows; ++row) {
        ChannelState& state = states_[row % states_.size()];
        const float* frame = &frames_[row * frameWidth];
        float* output = state.output.append(hop_);
        // Finite weights can still overflow, and the filters that follow would never recover from that.
        for (std::size_t i = 0; i < hop_; ++i)
            output[i] = withinRange(finiteOrZero(frame[i] + state.overlap[i] + bias));
        std::copy_n(frame + hop_, hop_, state.overlap.data());
    }
}

void HopNetwork::reset() noexcept {
    nextHop_ = 0;
    pendingSamples_ = 0;
    feed_.reset();
    leader_.reset();
    maskNetwork_.reset();
    oldMaskShare_.jumpTo(0);
    for (ChannelState& state : states_) {
        state.waiting.reset();
        std::ranges::fill(state.overlap, 0.0F);
        state.output.reset();
    }
}

} // namespace lull
