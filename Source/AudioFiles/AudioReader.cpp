#include "Source/AudioFiles/AudioReader.h"

#include "Source/AudioFiles/Recording.h"

namespace lull {

namespace {
constexpr std::size_t blockFrames = 4096;
} // namespace

AudioReader::AudioReader(const std::filesystem::path& file)
    : file_(file), recording_(std::make_unique<Recording>(file)) {}
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;
AudioReader::~AudioReader() = default;

int AudioReader::sampleRate() const {
    return recording_->source().format.sampleRate;
}

int AudioReader::channels() const {
    return recording_->source().format.channels;
}

std::optional<std::int64_t> AudioReader::frames() const {
    return recording_->source().format.frames;
}

std::size_t AudioReader::read(float* interleaved, std::size_t frames) {
    std::size_t done = 0;
    while (done < frames && readBlock(frames - done) > 0) {
        for (const double sample : block_)
            *interleaved++ = static_cast<float>(sample);
        done += block_.size() / static_cast<std::size_t>(channels());
    }
    return done;
}

void AudioReader::seek(std::int64_t frame) {
    frame = std::max<std::int64_t>(frame, 0);
    if (recording_->source().seek(frame)) {
        position_ = frame;
        return;
    }
    if (frame < position_)
        *this = AudioReader(file_);
    while (position_ < frame && readBlock(static_cast<std::size_t>(frame - position_)) > 0) {
    }
}

std::size_t AudioReader::readBlock(std::size_t mostFrames) {
    const auto width = static_cast<std::size_t>(channels());
    block_.resize(std::min(mostFrames, blockFrames) * width);
    const std::size_t frames = recording_->source().read(block_.data(), block_.size() / width);
    block_.resize(frames * width);
    position_ += static_cast<std::int64_t>(frames);
    return frames;
}

} // namespace lull
