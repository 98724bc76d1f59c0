#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace lull {

/// Integrated loudness by ITU-R BS.1770, in constant memory.
class LoudnessMeter {
public:
    /// The mask gives the speaker positions as in WAV. Channels of no stated position count alike.
    LoudnessMeter(int sampleRate, std::size_t channels, std::uint32_t channelMask = 0);
    ~LoudnessMeter();

    /// Takes interleaved frames, which must be finite.
    void add(std::span<const float> samples);
    /// Absent for silence, and for less than 0.4 s.
    [[nodiscard]] std::optional<double> lufs() const;

private:
    struct Library;
    std::unique_ptr<Library> library_;
};

} // namespace lull
