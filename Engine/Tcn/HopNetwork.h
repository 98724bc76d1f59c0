#pragma once

#include "Engine/Dsp/Leader.h"
#include "Engine/Tcn/InputFeed.h"
#include "Engine/Tcn/MaskNetwork.h"

#include <span>

namespace lull {

/// The whole network at the model's rate, for any number of samples: encoder, masks and decoder.
class HopNetwork {
public:
    struct Channel {
        const float* input;
        float* cleaned; ///< trails the input by the model's latency
        float* aligned; ///< the input, delayed as much
    };

    HopNetwork(const TcnModel& model, const Kernel& kernel, std::size_t channels, std::size_t maxSamples);

    /// Takes effect at the next hop whose number is a multiple of economyStride.
    void setModes(bool link, bool economy) noexcept;
    void process(std::span<const Channel> channels, std::size_t count) noexcept;
    void reset() noexcept;

private:
    struct Modes {
        bool link = false;
        bool economy = false;

        bool operator==(const Modes&) const = default;
    };
    struct ChannelState {
        HopRing waiting;            ///< encoder output whose mask is still to come
        std::vector<float> mask;    ///< the latest, which economy mode holds
        std::vector<float> oldMask; ///< fades out when linking changes
        std::vector<float> overlap; ///< the second half of the last decoded frame
        SampleWindow output;
    };

    void switchModes() noexcept;
    /// The first of the hops ends `age` samples before the newest.
    void runHops(std::size_t hops, std::size_t age) noexcept;
    /// Returns the mask network's input.
    const float* encode(std::size_t hops, std::size_t age) noexcept;
    void applyMasks(const float* masks, std::size_t hops) noexcept;
    void decode(std::size_t hops) noexcept;

    const TcnModel& model_;
    const Kernel& kernel_;
    const PackedNetwork& weights_;
    std::size_t hop_;
    std::size_t width_;
    std::size_t maxHops_;

    Modes modes_;
    Modes wantedModes_;
    std::uint64_t nextHop_ = 0;
    std::size_t pendingSamples_ = 0;

    InputFeed feed_;
    Leader leader_;
    MaskNetwork maskNetwork_;
    Ramp oldMaskShare_;
    std::vector<ChannelState> states_;

    AlignedVector<float> inputs_;
    std::vector<float> energies_;
    AlignedVector<float> encoded_;
    AlignedVector<float> linked_;
    AlignedVector<float> frames_;
};

} // namespace lull
