#include "Source/App/StereoReader.h"

#include "Engine/Dsp/FloatSafety.h"
#include "Engine/Kernels/Dispatch.h"

#include <cmath>

namespace lull::app {
namespace {

Resampler resamplerBetween(int from, int to) {
    const ResamplingFilter filter(std::max(from, to), std::min(from, to));
    return {bestKernel(Precision::exact), from, to, filter, filter.lengthSeconds / 2, 2, StereoReader::blockFrames};
}

} // namespace

StereoReader::StereoReader(const FileFeed::Cue& cue)
    : clip_(cue.clip), loop_(cue.loop), file_(clip_.audio ? std::nullopt : std::optional(AudioReader(cue.file))),
      rate_(file_ ? file_->sampleRate() : clip_.sampleRate),
      channels_(file_ ? static_cast<std::size_t>(file_->channels()) : clip_.audio->channels()),
      interleaved_(blockFrames * channels_), resampler_(resamplerBetween(rate_, cue.sampleRate)) {
    seek(cue.seconds);
}

void StereoReader::seek(double seconds) {
    position_ = std::llround(seconds * rate_);
    if (file_)
        file_->seek(position_);
}

std::size_t StereoReader::fetch() {
    std::int64_t end = file_ ? INT64_MAX : clip_.audio->frames();
    if (loop_.length() > 0)
        end = std::min<std::int64_t>(end, std::llround(loop_.end * rate_));
    auto frames = static_cast<std::size_t>(std::clamp<std::int64_t>(end - position_, 0, blockFrames));
    if (file_)
        frames = file_->read(interleaved_.data(), frames);
    else
        clip_.audio->read(position_, std::span(interleaved_).first(frames * channels_));
    position_ += static_cast<std::int64_t>(frames);
    return frames;
}

bool StereoReader::append() {
    std::size_t frames = fetch();
    if (frames == 0 && loop_.length() > 0) {
        seek(loop_.start);
        frames = fetch();
    }
    const float share = 1 / std::ceil(static_cast<float>(channels_) / 2);
    resampler_.extend(frames);
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            float sum = 0;
            for (std::size_t channel = mono() ? 0 : side; channel < channels_; channel += 2)
                sum += finiteOrZero(interleaved_[frame * channels_ + channel]);
            resampler_.input(side)[frame] = sum * share;
        }
    }
    const std::size_t made = resampler_.available();
    resampler_.produce(made);
    for (std::size_t side = 0; side < 2; ++side)
        waiting_[side].insert(waiting_[side].end(), resampler_.output(side), resampler_.output(side) + made);
    return frames > 0;
}

bool StereoReader::read(Block& block) {
    while (waiting_[0].size() < blockFrames && append()) {
    }
    const std::size_t count = std::min(waiting_[0].size(), blockFrames);
    block = {};
    for (std::size_t side = 0; side < 2; ++side) {
        std::copy_n(waiting_[side].begin(), count, block[side].begin());
        waiting_[side].erase(waiting_[side].begin(), waiting_[side].begin() + static_cast<std::ptrdiff_t>(count));
    }
    return count > 0;
}

} // namespace lull::app
