#include "Source/AudioFiles/OutputFormat.h"

#include "Base/FileError.h"
#include "Source/AudioFiles/Chunks/FormatChunks.h"
#include "Source/AudioFiles/Chunks/PcmSink.h"
#include "Source/AudioFiles/Codecs/Flac.h"
#include "Source/AudioFiles/Codecs/Mp3.h"
#include "Source/AudioFiles/Codecs/Ogg.h"

#include <array>
#include <charconv>

namespace lull {

namespace {

using Lost = std::vector<std::string>;

/// For lossy output from lossless input.
constexpr int defaultBitsPerChannel = 96000;

void requireChannels(const File& file, FileType type, int channels, int most) {
    if (channels > most)
        throw FileError(file.name(), nameOf(type) + " holds at most " + std::to_string(most) + " channels, not " +
                                         std::to_string(channels) + "; write WAV, W64 or CAF instead");
}

std::unique_ptr<Sink> openRaw(File& file, const std::optional<RawFormat>& raw, AudioFormat& format) {
    if (raw && (raw->sampleRate != format.sampleRate || raw->channels != format.channels))
        throw FileError(file.name(), "cannot have another rate or channel count than the input; use --raw " +
                                         nameOf(raw->samples) + ":" + std::to_string(format.sampleRate) + ":" +
                                         std::to_string(format.channels));
    format.samples = raw ? raw->samples : storedAs(FileType::wav, format.samples);
    return std::make_unique<PcmSink>(file, FileType::raw, format, std::vector<Chunk>());
}

std::unique_ptr<Sink> openChunked(File& file, FileType type, AudioFormat& format, const Metadata& metadata,
                                  Lost& lost) {
    if (type != FileType::aiff || metadata.type != FileType::aiff)
        format.samples = storedAs(type, format.samples);
    std::vector<Chunk> chunks = chunksFor(type, metadata, lost);
    if ((type == FileType::aiff || type == FileType::caf) && type != metadata.type && format.channelMask != 0 &&
        (format.channels > 2 || !hasUsualLayout(format)))
        chunks.push_back({type == FileType::aiff ? "CHAN" : "chan", channelLayoutChunk(format.channelMask)});
    return std::make_unique<PcmSink>(file, type, format, chunks);
}

std::unique_ptr<EncodedOutput> openFlac(File& file, const AudioFormat& format, Metadata metadata, Lost& lost) {
    requireChannels(file, FileType::flac, format.channels, 8);
    if (!hasUsualLayout(format)) {
        std::array<char, 8> digits{};
        char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), format.channelMask, 16).ptr;
        metadata.tags.fields.push_back({flacMaskField, "0x" + std::string(digits.data(), end)});
    }
    return flacOutput(file, chunksFor(FileType::flac, metadata, lost));
}

} // namespace

std::string codecFor(FileType type, const AudioFormat& input) {
    switch (type) {
    case FileType::flac:
        return "flac";
    case FileType::mp3:
        return "mp3";
    case FileType::opus:
        return "opus";
    case FileType::ogg:
        return input.codec == "opus" ? "opus" : "vorbis";
    default:
        return {};
    }
}

std::string recoded(const std::string& from, const std::string& to) {
    return "the audio was " + from + " and is now " + to;
}

int nearestRate(const std::string& codec, int sampleRate) {
    const auto among = [&](std::initializer_list<int> rates) {
        return *std::lower_bound(rates.begin(), rates.end() - 1, sampleRate);
    };
    if (codec == "opus")
        return among({8000, 12000, 16000, 24000, 48000});
    if (codec == "mp3")
        return among({8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000});
    if (codec == "aac")
        return among({8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000});
    return sampleRate;
}

std::string resampled(const std::string& codec, int from, int to) {
    return "resampled from " + std::to_string(from) + " to " + std::to_string(to) + " Hz, because " + codec +
           " cannot store that rate";
}

AudioFormat encodedAs(const std::string& codec, const AudioFormat& input, Warnings& warnings) {
    const bool isPacked = codec == "flac" || codec == "alac";
    AudioFormat output = input;
    output.codec = codec;
    output.lossy = !codec.empty() && !codec.starts_with("pcm_") && !isPacked;
    if (output.lossy) {
        output.keepsBitRate = input.lossy && input.bitRate > 0;
        if (!output.keepsBitRate)
            output.bitRate = defaultBitsPerChannel * input.channels;
        if (input.channels >= 6 && input.channels <= 8 && input.channelMask == 0)
            warnings.push_back(codec +
                               " takes this many channels for surround sound, and keeps only the bass of channel 4");
    } else if (isPacked && input.samples.bytes > 3) {
        output.samples = SampleFormat::integer(24);
        if (input.samples.bits > 24)
            warnings.push_back("the " + std::to_string(input.samples.bits) +
                               "-bit samples were rounded to 24 bits for " + codec);
    } else if (isPacked) {
        output.samples = SampleFormat::integer(input.samples.isCompanded() ? 16 : input.samples.bits);
    } else if (input.codec == "compressed") {
        warnings.push_back("the compressed audio was written as " + std::to_string(input.samples.bits) + "-bit PCM");
    }
    if (!codec.empty() || !input.codec.empty())
        output.waveFormat.clear();
    return output;
}

std::unique_ptr<Sink> openSink(File& file, FileType type, const std::optional<RawFormat>& raw, AudioFormat& format,
                               const Metadata& metadata, Warnings& warnings, std::vector<std::string>& lost) {
    format = encodedAs(codecFor(type, format), format, warnings);
    if (type == FileType::raw) {
        noteLost(tagsOf(metadata), lost);
        return openRaw(file, raw, format);
    }
    if (isChunked(type))
        return openChunked(file, type, format, metadata, lost);

    std::unique_ptr<EncodedOutput> output;
    if (type == FileType::flac) {
        output = openFlac(file, format, metadata, lost);
    } else if (type == FileType::mp3) {
        requireChannels(file, type, format.channels, 2);
        output = mp3Output(file, chunksFor(type, metadata, lost));
    } else {
        output = oggOutput(file, format, chunksFor(type, metadata, lost).front().data);
    }
    if (format.lossy && !hasUsualLayout(format))
        lost.emplace_back("the channel layout");
    return encodeWithSndfile(file.name(), format, std::move(output), warnings);
}

} // namespace lull
