"""Metadata is kept, or one warning names what was not."""

import struct

import pytest
import soundfile

from Tests.Cli import riff
from Tests.Cli.support import RATE, ffmpeg, noisy, pcm16, probe, tags_of, tool, write

TAGS = {"title": "Épisode 1 — 東京 🎙", "artist": 'A "B" = C; #\\', "album": "Line one\nline two", "genre": "Podcast"}


@pytest.fixture
def broadcast(here):
    (here / "a.wav").write_bytes(riff.broadcast_wave(RATE, pcm16(noisy()[-4000:])))
    return here / "a.wav"


def metadata_of(path):
    return [pair for pair in riff.chunks_of(path.read_bytes()) if pair[0] not in (b"fmt ", b"data", b"ds64")]


@pytest.mark.parametrize("middle", ["wav", "rf64", "w64"])
def test_broadcast_metadata_survives_byte_for_byte(run, here, broadcast, middle):
    assert not run(broadcast, "-o", f"b.{middle}").warnings
    assert tags_of(probe(f"b.{middle}")).get("time_reference") == (
        None if middle == "w64" else str(riff.TIME_REFERENCE)
    )
    assert not run(f"b.{middle}", "-o", "c.wav").warnings
    before = riff.BROADCAST_BEFORE
    if middle == "rf64":
        assert soundfile.info("b.rf64").frames == 4000
        before = [(name, data + bytes(len(data) % 2)) for name, data in before]
    assert metadata_of(here / "c.wav") == before + riff.BROADCAST_AFTER


def test_a_broadcast_wav_at_no_reduction_is_the_same_file(run, here, broadcast):
    run(broadcast, "--reduction", 0)
    assert (here / "a-clean.wav").read_bytes() == broadcast.read_bytes()


def test_one_warning_names_all_that_the_format_cannot_hold(run, broadcast):
    (warning,) = run(broadcast, "-o", "b.flac").warnings
    assert all(name in warning for name in ("FLAC", "bext", "iXML", "cue points", "zoom"))
    assert "the tag ARTIST (its text is not UTF-8)" in warning
    assert tags_of(probe("b.flac")) == {"title": "Interview"}


@pytest.mark.parametrize("middle", ["aiff", "mka"])
def test_cue_points_cross_to_other_formats_and_back(run, broadcast, middle):
    (warning,) = run(broadcast, "-o", f"b.{middle}").warnings
    assert "cue points" not in warning
    run(f"b.{middle}", "-o", "c.wav")
    chapters = probe("c.wav")["chapters"]
    assert [(chapter["start"], chapter["tags"]["title"]) for chapter in chapters] == list(riff.CUES.values())


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    """Files with TAGS and a cover that is larger than an Ogg page."""
    folder = tmp_path_factory.mktemp("tagged")
    ffmpeg("-f", "lavfi", "-i", "color=s=200x200,format=rgb24,noise=alls=100", "-frames", 1, folder / "cover.png")
    assert (folder / "cover.png").stat().st_size > 65536
    words = ["-map", 0, "-map", 1, "-c:v", "copy", "-disposition:v", "attached_pic"]
    words += [word for name, value in TAGS.items() for word in ("-metadata", f"{name}={value}")]
    outputs = [word for kind in ("flac", "mp3", "m4a") for word in (*words, folder / f"a.{kind}")]
    ffmpeg("-i", write(folder / "a.wav"), "-i", folder / "cover.png", *outputs)
    return folder


@pytest.mark.parametrize(
    "route", ["flac flac ogg ogg mp3", "mp3 mp3 opus opus wav aiff flac", "m4a m4a mka mka flac m4a"]
)
def test_tags_and_cover_art_pass_from_format_to_format(run, tagged, route):
    first, *others = route.split()
    source = tagged / f"a.{first}"
    for step, kind in enumerate(others):
        output = f"{step}.{kind}"
        assert not [line for line in run(source, "-o", output).warnings if "not kept" in line]
        assert TAGS.items() <= tags_of(probe(output)).items(), output
        cover = ffmpeg("-i", output, "-map", "0:v", "-c", "copy", "-f", "image2pipe", "-")
        assert cover == (tagged / "cover.png").read_bytes(), output
        source = output


@pytest.mark.parametrize("kind", ["caf", "webm"])
def test_cover_art_that_does_not_fit_is_named(run, tagged, kind):
    (warning,) = run(tagged / "a.flac", "-o", f"b.{kind}").warnings
    assert warning.endswith("cover art")
    assert TAGS.items() <= tags_of(probe(f"b.{kind}")).items()


def test_an_mp3_keeps_its_chapters_and_final_tags(run, here):
    (here / "chapters.txt").write_text(
        ";FFMETADATA1\ntitle=Show\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=90\ntitle=Intro\n"
    )
    ffmpeg("-i", write(here / "a.wav"), "-i", "chapters.txt", "-map_metadata", 1, "-write_id3v1", 1, "a.mp3")
    assert not run("a.mp3").warnings
    assert probe("a-clean.mp3")["chapters"] == probe("a.mp3")["chapters"] != []
    assert (here / "a-clean.mp3").read_bytes()[-128:] == (here / "a.mp3").read_bytes()[-128:]
    assert "chapters" in run("a.mp3", "-o", "b.flac").warnings[0]


def test_a_tag_keeps_the_punctuation_in_its_name(run, here):
    ffmpeg("-i", write(here / "a.wav"), "-metadata", "SCENE-TAKE=4-2", "a.mka")
    assert not run("a.mka", "-o", "b.flac").warnings
    assert tags_of(probe("b.flac")) == {"scene-take": "4-2"}


def test_flac_keeps_repeated_fields_and_application_blocks_and_is_valid(run, here):
    content = write(here / "a.flac").read_bytes()
    block = b"\2" + struct.pack(">I", 9)[1:] + b"testhello"
    (here / "a.flac").write_bytes(content[:42] + block + content[42:])
    tool("metaflac", "--set-tag=ARTIST=One", "--set-tag=ARTIST=Two", "--set-tag=MICROPHONE=Left", "a.flac")
    assert not run("a.flac").warnings
    tool("flac", "--test", "--silent", "--warnings-as-errors", "a-clean.flac")
    assert tool("metaflac", "--export-tags-to=-", "a-clean.flac") == b"ARTIST=One\nARTIST=Two\nMICROPHONE=Left\n"
    assert block in (here / "a-clean.flac").read_bytes()
