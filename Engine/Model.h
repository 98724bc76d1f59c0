#pragma once

#include "Engine/Kernels/Kernel.h"
#include "Engine/NetworkWeights.h"

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace lull {

struct PackedNetwork;

/// An input that carries the log levels of frequency bands, one band to each sample of a hop.
struct BandLevelsSpec {
    int window = 0;             ///< samples; a power of two
    std::vector<float> centres; ///< hertz, rising
    float averageSeconds = 0;   ///< time constant of the running level, to which the bands are relative
};

/// What a model's card says: how one microphone fills the network's inputs, and how late its output is.
struct ModelSpec {
    std::string name;
    int sampleRate = 0;
    std::vector<int> inputDelays;             ///< samples, for each input that is a copy of the microphone
    std::optional<BandLevelsSpec> bandLevels; ///< the input after those
    int outputDelay = 0;
};

/// Hops between masks in economy mode.
inline constexpr int economyStride = 4;

/// A network and its card. It is constant, so that all streams on all threads can share it.
class Model {
public:
    /// The caller has checked that the sizes agree.
    Model(ModelSpec spec, NetworkWeights weights, std::string hash);
    ~Model();

    [[nodiscard]] const std::string& name() const noexcept { return spec_.name; }
    /// 16 hex digits that identify the card's settings, the graph and the weights.
    [[nodiscard]] const std::string& hash() const noexcept { return hash_; }
    [[nodiscard]] int sampleRate() const noexcept { return spec_.sampleRate; }
    /// Samples at the model's rate, with the wait for a whole hop.
    [[nodiscard]] int latency() const noexcept;
    /// Whether leaving out the hops that every fourth mask does not depend on saves at least half the blocks' work.
    [[nodiscard]] bool supportsEconomy() const noexcept;

    [[nodiscard]] const ModelSpec& spec() const noexcept { return spec_; }
    [[nodiscard]] const NetworkWeights& weights() const noexcept { return weights_; }
    /// How far back a block's taps reach, in hops: 0 if all its past taps are zero.
    [[nodiscard]] int blockHistory(std::size_t block) const noexcept { return histories_[block]; }
    /// In economy mode, the hops between the rows that a block takes. One past the last block is the mask.
    [[nodiscard]] int economyInputStride(std::size_t block) const noexcept { return strides_[block]; }
    /// Packs the weights on the first call for each format. Not for the audio thread.
    [[nodiscard]] const PackedNetwork& packed(WeightFormat format) const;

private:
    ModelSpec spec_;
    NetworkWeights weights_;
    std::string hash_;
    std::vector<int> histories_;
    std::vector<int> strides_;
    mutable std::mutex packing_;
    mutable std::array<std::unique_ptr<const PackedNetwork>, 3> packed_;
};

} // namespace lull
