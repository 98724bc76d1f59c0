"""Builds and takes apart WAV files byte by byte, as recorders write them."""

import struct


def chunk(name, data, *, size=None, pad=True):
    return name + struct.pack("<I", len(data) if size is None else size) + data + b"\0" * (len(data) % 2 if pad else 0)


def fmt(rate, channels=1, bits=16, *, tag=1, mask=None, valid_bits=None):
    frame = channels * bits // 8
    common = struct.pack("<HIIHH", channels, rate, rate * frame, frame, bits)
    if mask is None:
        return chunk(b"fmt ", struct.pack("<H", tag) + common)
    guid = struct.pack("<H", tag) + bytes.fromhex("000000001000800000aa00389b71")
    return chunk(b"fmt ", b"\xfe\xff" + common + struct.pack("<HHI", 22, valid_bits or bits, mask) + guid)


def wave(*chunks, size=None):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks), size=size, pad=False)


def chunks_of(content):
    """The (name, data) pairs of a WAV or RF64 file, which must be well formed."""
    found, position = [], 12
    total = (
        struct.unpack_from("<Q", content, 20)[0] if content[:4] == b"RF64" else struct.unpack_from("<I", content, 4)[0]
    )
    assert total == len(content) - 8
    while position < len(content):
        name, size = struct.unpack_from("<4sI", content, position)
        if size == 0xFFFFFFFF:
            size = struct.unpack_from("<Q", content, 28)[0]
        found.append((name, content[position + 8 : position + 8 + size]))
        position += 8 + size + size % 2
    assert position == len(content)
    return found


def id3(title):
    text = b"\3" + title.encode()
    frame = b"TIT2" + struct.pack(">I", len(text)) + b"\0\0" + text
    return b"ID3\4\0\0" + struct.pack(">I", len(frame)) + frame


TIME_REFERENCE = 2**32 + 123456789
CUES = {1: (100, "Première question"), 2: (2001, "Door")}
BEXT = b"Scene 4".ljust(256, b"\0") + b"Recorder".ljust(64, b"\0") + b"2024-05-0112:30:00"
BEXT = (BEXT + struct.pack("<QH", TIME_REFERENCE, 1)).ljust(602, b"\0") + b"A=PCM,F=48000\r\n"
BROADCAST_BEFORE = [(b"bext", BEXT), (b"iXML", b"<BWFXML><SCENE>4</SCENE></BWFXML>")]
BROADCAST_AFTER = [
    (
        b"cue ",
        struct.pack("<I", len(CUES))
        + b"".join(struct.pack("<II4sIII", key, frame, b"data", 0, 0, frame) for key, (frame, _) in CUES.items()),
    ),
    (
        b"LIST",
        b"adtl"
        + b"".join(chunk(b"labl", struct.pack("<I", key) + label.encode() + b"\0") for key, (_, label) in CUES.items()),
    ),
    (b"LIST", b"INFO" + chunk(b"INAM", b"Interview\0") + chunk(b"IART", b"Zo\xeb\0")),
    (b"zoom", b"odd"),
]


def broadcast_wave(rate, audio):
    """Mono 16-bit audio with the metadata of a field recorder and an editor."""
    return wave(fmt(rate), *(chunk(*pair) for pair in [*BROADCAST_BEFORE, (b"data", audio), *BROADCAST_AFTER]))
