#include "Engine/Model.h"

#include "Engine/PackedNetwork.h"

#include <numeric>

namespace lull {
namespace {

bool hasPastTaps(const BlockWeights& block) noexcept {
    constexpr std::size_t newest = BlockWeights::tapCount - 1;
    for (std::size_t i = 0; i < block.taps.size(); ++i)
        if (i % BlockWeights::tapCount != newest && block.taps[i] != 0)
            return true;
    return false;
}

} // namespace

Model::Model(ModelSpec spec, NetworkWeights weights, std::string hash)
    : spec_(std::move(spec)), weights_(std::move(weights)), hash_(std::move(hash)), histories_(weights_.blocks.size()),
      strides_(weights_.blocks.size() + 1, economyStride) {
    for (std::size_t i = weights_.blocks.size(); i-- > 0;) {
        const BlockWeights& block = weights_.blocks[i];
        const int tapSpacing = hasPastTaps(block) ? block.dilation : 0;
        histories_[i] = (BlockWeights::tapCount - 1) * tapSpacing;
        strides_[i] = std::gcd(strides_[i + 1], std::gcd(tapSpacing, block.skipDelay));
    }
}

Model::~Model() = default;

int Model::latency() const noexcept {
    return weights_.lookAhead * weights_.hop + weights_.encoderTaps - 1 + spec_.outputDelay;
}

bool Model::supportsEconomy() const noexcept {
    std::size_t rows = 0;
    for (const int stride : strides_)
        rows += economyStride / stride;
    return 2 * rows <= economyStride * strides_.size();
}

const PackedNetwork& Model::packed(WeightFormat format) const {
    const std::lock_guard lock(packing_);
    auto& packed = packed_.at(std::size_t(format));
    if (!packed)
        packed = std::make_unique<const PackedNetwork>(weights_, format);
    return *packed;
}

} // namespace lull
