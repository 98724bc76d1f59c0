#pragma once

#include "Source/AudioFiles/Bytes.h"

#include <optional>
#include <span>

namespace lull {

/// How an uncompressed sample is stored.
struct SampleFormat {
    enum class Kind { signedInteger, unsignedInteger, floatingPoint, muLaw, aLaw };

    Kind kind = Kind::signedInteger;
    int bytes = 2;
    /// How many of an integer's high bits are used.
    int bits = 16;
    Endian endian = Endian::little;

    static constexpr SampleFormat integer(int width) { return {Kind::signedInteger, (width + 7) / 8, width}; }
    static constexpr SampleFormat floating(int width) { return {Kind::floatingPoint, width / 8, width}; }

    [[nodiscard]] bool isFloat() const noexcept { return kind == Kind::floatingPoint; }
    [[nodiscard]] bool isCompanded() const noexcept { return kind == Kind::muLaw || kind == Kind::aLaw; }
    /// Whether decodePcm() and encodePcm() take it.
    [[nodiscard]] bool isSupported() const noexcept;

    bool operator==(const SampleFormat&) const = default;
};

/// Audio without a header.
struct RawFormat {
    SampleFormat samples;
    int sampleRate = 0;
    int channels = 0;
};

/// The names that ffmpeg uses: u8, s16le, s24be, f32le, mulaw and so on.
std::optional<SampleFormat> sampleFormatNamed(std::string_view name);
std::string nameOf(const SampleFormat& format);

/// Samples travel as doubles, which hold every format exactly. Full scale is 1.
void decodePcm(const SampleFormat& format, const char* bytes, std::span<double> samples);
/// Integers are rounded without dither, and saturate.
void encodePcm(const SampleFormat& format, std::span<const double> samples, std::string& bytes);

/// The sample as an integer of that many bits.
std::int32_t quantise(double sample, int bits);

} // namespace lull
