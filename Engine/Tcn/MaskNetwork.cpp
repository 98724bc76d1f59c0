#include "Engine/Tcn/MaskNetwork.h"

namespace lull {

MaskNetwork::MaskNetwork(const TcnModel& model, const Kernel& kernel, std::size_t lanes, std::size_t maxHops)
    : model_(model), kernel_(kernel), weights_(model.packed(kernel.format)), width_(weights_.shape.width),
      lanes_(lanes), residual_(lanes * maxHops * width_), product_(residual_.size()), bytes_(residual_.size()),
      scales_(lanes * maxHops) {
    for (std::vector<BlockState>& lane : lanes_)
        for (std::size_t block = 0; block < weights_.blocks.size(); ++block)
            lane.push_back({HopRing(model.blockHistory(block), int(width_)),
                            HopRing(model.weights().blocks[block].skipDelay, int(width_))});
}

const float* MaskNetwork::process(const float* encoded, std::uint64_t firstHop, std::size_t hops, std::size_t lanes,
                                  bool economy) noexcept {
    const auto strideAt = [&](std::size_t block) { return economy ? model_.economyInputStride(block) : 1; };
    HopRange range = HopRange{firstHop, firstHop + hops, 1}.every(strideAt(0));

    int rows = 0;
    for (std::uint64_t hop = range.first; hop < range.end; hop += range.stride)
        for (std::size_t lane = 0; lane < lanes; ++lane)
            kernel_.normalise(weights_.frontNorm.view(), weights_.shape,
                              encoded + ((hop - firstHop) * lanes + lane) * width_, &product_[rows++ * width_]);
    multiply(weights_.bottleneck, product_.data(), rows, residual_.data());

    for (std::size_t block = 0; block < weights_.blocks.size() && rows > 0; ++block) {
        rows = runBlock(block, range, strideAt(block + 1), lanes, rows);
        range = range.every(strideAt(block + 1));
    }

    multiply(weights_.mask, residual_.data(), rows, product_.data());
    kernel_.sigmoid(product_.data(), rows * width_);
    return product_.data();
}

int MaskNetwork::runBlock(std::size_t block, HopRange input, std::uint64_t outputStride, std::size_t lanes,
                          int rows) noexcept {
    const BlockView view = weights_.blocks[block].view();
    const auto dilation = std::uint64_t(model_.weights().blocks[block].dilation);
    multiply(weights_.blocks[block].mix, residual_.data(), rows, product_.data());

    std::size_t read = 0;
    int written = 0;
    for (std::uint64_t hop = input.first; hop < input.end; hop += input.stride) {
        const bool wanted = (hop & (outputStride - 1)) == 0;
        for (std::size_t lane = 0; lane < lanes; ++lane, read += width_) {
            BlockState& state = lanes_[lane][block];
            kernel_.finishBlock(view, {.mixed = &product_[read],
                                       .oldest = state.history.slot(hop),
                                       .middle = state.history.slot(hop + dilation),
                                       .skip = state.skip.slot(hop),
                                       .input = &residual_[read],
                                       .output = wanted ? &residual_[written++ * width_] : nullptr});
        }
    }
    return written;
}

void MaskNetwork::multiply(const PackedMatrix& matrix, const float* input, int rows, float* output) noexcept {
    kernel_.multiply(matrix.view(), input, rows, output, {bytes_.data(), scales_.data()});
}

void MaskNetwork::leaveEconomy() noexcept {
    for (std::vector<BlockState>& lane : lanes_) {
        for (std::size_t block = 0; block < lane.size(); ++block) {
            lane[block].history.fillGaps(model_.economyInputStride(block));
            lane[block].skip.fillGaps(model_.economyInputStride(block));
        }
    }
}

void MaskNetwork::copyLane(std::size_t source, std::size_t count) noexcept {
    for (std::size_t lane = 0; lane < count; ++lane) {
        for (std::size_t block = 0; lane != source && block < lanes_[lane].size(); ++block) {
            lanes_[lane][block].history.copyFrom(lanes_[source][block].history);
            lanes_[lane][block].skip.copyFrom(lanes_[source][block].skip);
        }
    }
}

void MaskNetwork::reset() noexcept {
    for (std::vector<BlockState>& lane : lanes_) {
        for (BlockState& state : lane) {
            state.history.reset();
            state.skip.reset();
        }
    }
}

} // namespace lull
