#pragma once

// What an output stores, given what its input does.

#include "Source/AudioFiles/Audio.h"

namespace lull {

/// The codec that a type other than ffmpeg's uses for this input. Empty for PCM.
std::string codecFor(FileType type, const AudioFormat& input);

/// The warning for a change of codec that the user may not expect.
std::string recoded(const std::string& from, const std::string& to);

/// The rate itself if the codec takes it; else the next one up that it takes, or its highest.
int nearestRate(const std::string& codec, int sampleRate);
/// The warning for that.
std::string resampled(const std::string& codec, int from, int to);

/// The input's format as the codec stores it, with a warning for any loss.
AudioFormat encodedAs(const std::string& codec, const AudioFormat& input, Warnings& warnings);

/// Starts writing a type other than ffmpeg's. Changes the format to what will be stored, and adds to `lost` the names
/// of what the type cannot hold.
std::unique_ptr<Sink> openSink(File& file, FileType type, const std::optional<RawFormat>& raw, AudioFormat& format,
                               const Metadata& metadata, Warnings& warnings, std::vector<std::string>& lost);

} // namespace lull
