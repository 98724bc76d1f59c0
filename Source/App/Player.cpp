#include "Source/App/Player.h"

namespace lull::app {

void Player::open(const std::filesystem::path& file) {
    const std::scoped_lock lock(cueMutex_);
    cue_ = {file, 0, cue_.sampleRate};
    feed_.cue(cue_);
}

void Player::seek(double seconds) {
    const std::scoped_lock lock(cueMutex_);
    cue_.seconds = std::max(seconds, 0.0);
    feed_.cue(cue_);
}

void Player::prepare(int sampleRate) {
    const std::scoped_lock lock(cueMutex_);
    if (sampleRate == cue_.sampleRate)
        return;
    stream_.reset();
    if (sampleRate >= minSampleRate && sampleRate <= maxSampleRate)
        stream_.emplace(model_, StreamFormat{sampleRate, 2});
    gain_.reset(sampleRate, 0.01);
    cue_ = {cue_.file, feed_.seconds(), sampleRate};
    feed_.cue(cue_);
}

void Player::render(juce::AudioBuffer<float>& stereo, Settings settings) noexcept LULL_REALTIME {
    const int frames = stereo.getNumSamples();
    const auto silent = [this] { return !gain_.isSmoothing() && gain_.getTargetValue() <= 0; };
    if (silent())
        feed_.dropStale();
    gain_.setTargetValue(playing() && !feed_.stale() && feed_.available() > 0 ? 1.0F : 0.0F);

    stereo.clear();
    if (!stream_ || (silent() && framesToFlush_ <= 0))
        return;
    float* const* channels = stereo.getArrayOfWritePointers();
    if (silent()) {
        framesToFlush_ -= frames;
    } else {
        feed_.pull(channels[0], channels[1], static_cast<std::size_t>(frames));
        gain_.applyGain(stereo, frames);
        framesToFlush_ = 2 * stream_->latency();
    }
    settings.bypass = before();
    // A mono file fills both sides alike, and linking them halves the work.
    settings.link = settings.link || feed_.monoFile();
    stream_->setSettings(settings);
    stream_->process(channels, channels, static_cast<std::size_t>(frames));
}

} // namespace lull::app
