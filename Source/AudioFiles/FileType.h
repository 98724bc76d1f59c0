#pragma once

#include "Source/AudioFiles/Input.h"

namespace lull {

enum class FileType {
    unknown,
    raw,
    // Made of chunks, which we read and write ourselves
    wav,
    rf64,
    wave64,
    aiff,
    caf,
    // Through libsndfile and libmpg123
    flac,
    ogg, ///< as an output: Opus if the input is, or else Vorbis
    opus,
    mp3,
    // Through ffmpeg
    mp4,
    m4a,
    mov,
    matroska,
    webm,
    // Read but not written: AU, NIST SPHERE, and all else that ffmpeg reads
    other
};

inline bool isChunked(FileType type) {
    return type >= FileType::wav && type <= FileType::caf;
}

inline bool needsFfmpeg(FileType type) {
    return type >= FileType::mp4 && type <= FileType::webm;
}

/// For messages: "WAV", "FLAC".
std::string nameOf(FileType type);

/// The extension may be in either case, with or without its dot.
FileType typeOfExtension(std::string_view extension);
FileType typeOfName(const std::filesystem::path& file);

/// The length of the ID3v2 tag that the bytes start with, or 0.
std::size_t id3Length(std::string_view bytes);

/// Recognises a recording by its content. Leaves the input at the recording's start, past any ID3 tags in front, the
/// first of which goes to `id3` if that is given.
FileType recognise(Input& input, std::string* id3 = nullptr);

} // namespace lull
