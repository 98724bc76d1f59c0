"""What recorders, pipes and taggers really leave behind, and what is not audio at all."""

import json
import shutil

import numpy as np
import pytest

from Tests.Cli import riff
from Tests.Cli.riff import chunk, fmt, wave
from Tests.Cli.support import RATE, assert_cleaned, decode, ffmpeg, names_in, noisy, pcm16, read, write

AUDIO = pcm16(noisy()[-4000:])
INFO = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"Title\0"))
UNKNOWN = 0xFFFFFFFF

ODDITIES = {
    "length 0": (wave(fmt(RATE), chunk(b"data", AUDIO, size=0), size=36), "states no length"),
    "both lengths 0": (wave(fmt(RATE), chunk(b"data", AUDIO, size=0), size=0), "states no length"),
    "length all ones": (wave(fmt(RATE), chunk(b"data", AUDIO, size=UNKNOWN), size=UNKNOWN), "states no length"),
    "length as sox leaves it": (wave(fmt(RATE), chunk(b"data", AUDIO, size=0x7FFFF000)), "states no length"),
    "no length, then tags": (wave(fmt(RATE), chunk(b"data", AUDIO, size=0), INFO), "states no length"),
    "stale length": (wave(fmt(RATE), chunk(b"data", AUDIO, size=1000), size=1036), "more audio"),
    "cut short": (wave(fmt(RATE), chunk(b"data", AUDIO * 2))[: 44 + len(AUDIO) + 1], "0.25 of 0.50 s"),
    "cut in the tags": (wave(fmt(RATE), chunk(b"data", AUDIO), INFO)[:-3], "'LIST' chunk was left out"),
    "odd chunk": (wave(chunk(b"abcd", b"odd"), fmt(RATE), chunk(b"data", AUDIO)), None),
    "odd chunk, no padding": (wave(fmt(RATE), chunk(b"abcd", b"odd", pad=False), chunk(b"data", AUDIO)), None),
    "format last": (wave(chunk(b"data", AUDIO), fmt(RATE)), None),
    "ID3 in front": (riff.id3("Title") + wave(fmt(RATE), chunk(b"data", AUDIO)), None),
    "ID3 behind": (wave(fmt(RATE), chunk(b"data", AUDIO)) + riff.id3("Title"), None),
    "ID3v1 behind": (wave(fmt(RATE), chunk(b"data", AUDIO)) + b"TAGTitle".ljust(128, b"\0"), None),
    "zeros behind": (wave(fmt(RATE), chunk(b"data", AUDIO)) + bytes(10000), None),
    "litter behind": (wave(fmt(RATE), chunk(b"data", AUDIO)) + b"\1\2\3", "stray bytes"),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_all_the_audio_of_an_odd_wav_is_found(run, here, oddity):
    content, expected = ODDITIES[oddity]
    (here / "a.WAV").write_bytes(content)
    warnings = run("a.WAV", "--reduction", 0).warnings
    assert [expected in line and "a.WAV" in line for line in warnings] == ([True] if expected else [])
    result = (here / "a-clean.WAV").read_bytes()
    assert dict(riff.chunks_of(result))[b"data"] == AUDIO
    assert (b"Title" in result) == (b"Title" in content)


def test_an_empty_recording_with_tags_stays_empty(run, here):
    content = wave(fmt(RATE), chunk(b"data", b""), INFO)
    (here / "a.wav").write_bytes(content)
    assert not run("a.wav").warnings
    assert (here / "a-clean.wav").read_bytes() == content


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    source = write(folder / "a.wav", np.tile(noisy(), (2, 1)))
    pages = ["-page_duration", 100000]
    ffmpeg(
        "-i",
        source,
        *(folder / f"a.{kind}" for kind in ("w64", "aiff", "caf", "flac", "mp3")),
        *pages,
        folder / "a.ogg",
    )
    ffmpeg("-i", source, *pages, folder / "a.opus", "-movflags", "faststart", folder / "a.m4a", folder / "a.mka")
    return folder


@pytest.mark.parametrize("kind", ["wav", "w64", "aiff", "caf", "flac", "mp3", "ogg", "opus", "m4a", "mka"])
def test_a_file_cut_short_is_cleaned_with_a_warning(run, here, whole, kind):
    content = (whole / f"a.{kind}").read_bytes()
    (here / f"a.{kind}").write_bytes(content[: len(content) * 3 // 4])
    (warning,) = run(f"a.{kind}", "-o", "b.wav").warnings
    assert "cut short" in warning
    assert 1.1 < len(read("b.wav")) / RATE < 1.8


@pytest.mark.parametrize("kind", ["wav", "w64", "aiff", "caf", "flac", "mp3", "ogg", "opus", "m4a", "mka"])
def test_a_file_cut_in_its_header_gets_one_line_and_no_output(run, here, whole, kind):
    (here / f"a.{kind}").write_bytes((whole / f"a.{kind}").read_bytes()[:30])
    assert f"a.{kind}: " in run.fails(f"a.{kind}")
    assert names_in(here) == [f"a.{kind}"]


def test_damage_in_the_middle_is_never_passed_over_in_silence(run, here, whole):
    for kind in ("flac", "ogg", "mp3"):
        content = bytearray((whole / f"a.{kind}").read_bytes())
        middle = len(content) * 6 // 10
        content[middle : middle + 600] = bytes(600)
        (here / f"a.{kind}").write_bytes(content)
    assert "damaged" in run.fails("a.flac")
    assert not (here / "a-clean.flac").exists()
    assert "damaged" in run("a.ogg").warnings[0]
    assert "damaged" in run("a.mp3").warnings[0]


@pytest.mark.parametrize("kind", ["mp3", "ogg"])
def test_joined_files_are_cleaned_to_the_end(run, here, whole, kind):
    ffmpeg("-i", whole / "a.wav", f"second.{kind}")
    (here / f"a.{kind}").write_bytes((whole / f"a.{kind}").read_bytes() + (here / f"second.{kind}").read_bytes())
    run(f"a.{kind}", "-o", "b.wav")
    assert len(read("b.wav")) == pytest.approx(4.4 * RATE, abs=4000)


def test_a_flac_of_unknown_length_with_id3_in_front_is_read(run, here, whole):
    (here / "a.flac").write_bytes(riff.id3("Title") + ffmpeg("-i", whole / "a.wav", "-f", "flac", "-"))
    assert not run("a.flac", "--reduction", 0).warnings
    assert np.array_equal(read("a-clean.flac"), read(whole / "a.wav"))
    assert b"TITLE=Title" in (here / "a-clean.flac").read_bytes()


def test_a_wave64_chunk_that_wav_cannot_name_is_left_out(run, here, whole):
    original = (whole / "a.w64").read_bytes()
    at = original.index(b"data")
    stray = b"\x99\x9e\xa3t" + original[at + 4 : at + 16] + (32).to_bytes(8, "little") + bytes(8)
    size = (len(original) + len(stray)).to_bytes(8, "little")
    (here / "a.w64").write_bytes(original[:16] + size + original[24:at] + stray + original[at:])
    assert len(run("a.w64", "-o", "b.wav", "--reduction", 0).warnings) == 1
    assert np.array_equal(read("b.wav"), read(whole / "a.wav"))


def test_content_decides_and_not_the_extension(run, here, whole):
    (here / "in").mkdir()
    for name, kind in {"flac.wav": "flac", "wav.mp3": "wav", "take": "aiff", "take.001": "wav"}.items():
        shutil.copy(whole / f"a.{kind}", here / "in" / name)
    run("in", "--out-dir", "out")
    for name, start in {"flac.wav": b"RIFF", "wav.mp3": b"\xff", "take": b"FORM", "take.001": b"RIFF"}.items():
        assert (here / "out" / name).read_bytes().startswith(start)
        assert_cleaned(read(whole / "a.wav"), decode(here / "out" / name), RATE)


NOT_USABLE = {
    "empty.wav": (b"", "is empty"),
    "text.wav": (b"Dear diary,\n" * 50, "is not audio"),
    "random.mp3": (np.random.default_rng(0).bytes(200000), "is not audio"),
    "tag.mp3": (riff.id3("Title"), "is not audio"),
    "no-format.wav": (wave(chunk(b"data", AUDIO)), "is damaged"),
    "no-data.wav": (wave(fmt(RATE)), "is damaged"),
    "header-only.wav": (wave(fmt(RATE), chunk(b"data", AUDIO))[:44], "is damaged"),
    "huge-chunk.wav": (wave(fmt(RATE), chunk(b"bext", AUDIO, size=0xF0000000)), "is damaged"),
    "no-channels.wav": (wave(fmt(RATE, 0), chunk(b"data", AUDIO)), "is damaged"),
    "wide.wav": (wave(fmt(RATE, 65), chunk(b"data", AUDIO)), "65 channels"),
    "slow.wav": (wave(fmt(4000), chunk(b"data", AUDIO)), "4000 Hz"),
    "fast.wav": (wave(fmt(384000), chunk(b"data", AUDIO)), "384000 Hz"),
    "deep.wav": (wave(fmt(RATE, 1, 64), chunk(b"data", AUDIO)), "64-bit"),
}


@pytest.mark.parametrize("name", NOT_USABLE)
def test_what_cannot_be_cleaned_gets_one_line_and_no_output(run, here, name):
    content, cause = NOT_USABLE[name]
    (here / name).write_bytes(content)
    line = run.fails(name, "-o", "out.wav")
    assert line.startswith(f"lull: {name}: ")
    assert cause in line
    assert "; " in line
    assert names_in(here) == [name]


@pytest.mark.parametrize("fault", ["missing", "not a card", "no weights", "truncated", "not finite", "unknown layer"])
def test_a_bad_model_gets_one_line_and_no_output(run, here, root, fault):
    shutil.copytree(root / "Resources" / "Models" / "aid-8", here / "model")
    card = next((here / "model").glob("*.json"))
    graph, weights = (next((here / "model").glob(f"*.espresso.{kind}")) for kind in ("net", "weights"))
    run(write(here / "a.wav"), "--model", card, "-o", "good.wav")
    culprit = {"missing": card, "not a card": card, "unknown layer": graph}.get(fault, weights)
    if fault in ("missing", "no weights"):
        culprit.unlink()
    elif fault == "unknown layer":
        network = json.loads(graph.read_text())
        network["layers"][len(network["layers"]) // 2]["type"] = "teleport"
        graph.write_text(json.dumps(network))
    else:
        content = culprit.read_bytes()
        half = len(content) // 2
        culprit.write_bytes(content[:half] + b"\xff" * (len(content) - half) * (fault == "not finite"))
    assert culprit.name in run.fails("a.wav", "--model", card, "-o", "b.wav")
    assert not (here / "b.wav").exists()
