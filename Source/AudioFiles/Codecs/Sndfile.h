#pragma once

#include "Source/AudioFiles/Audio.h"

namespace lull {

/// Decodes from the input's position with libsndfile. Null if that does not know the coding.
std::unique_ptr<Source> openWithSndfile(Input& input);

/// Where an encoder's bytes go, and where they are joined by the metadata, most of which libsndfile cannot write.
class EncodedOutput {
public:
    virtual ~EncodedOutput() = default;

    virtual void write(std::int64_t position, std::string_view bytes) = 0;
    virtual void finish() = 0;
};

/// Encodes `format.codec`: flac, vorbis, opus or mp3, the last three at `format.bitRate` or above where they can.
std::unique_ptr<Sink> encodeWithSndfile(const std::filesystem::path& name, const AudioFormat& format,
                                        std::unique_ptr<EncodedOutput> output, Warnings& warnings);

} // namespace lull
