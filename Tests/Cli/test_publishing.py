"""Presets, --peak, --rate, --bitrate, tags, the cover and chapters, and the check of what was written."""

import subprocess

import numpy as np
import pytest

from Tests.Cli import riff
from Tests.Cli.support import RATE, decode, ffmpeg, hiss, names_in, pcm16, probe, read, records, tags_of, write
from Tests.Render import scenes
from Tests.Render.scenes import talkers


def chapters_of(path):
    return [(round(float(one["start_time"]), 1), one["tags"]["title"]) for one in probe(path)["chapters"]]


def with_markers(path, samples, *markers):
    write(path.with_suffix(".plain.wav"), samples)
    ends = [start for start, _ in markers[1:]] + [len(samples) // RATE]
    parts = [
        f"[CHAPTER]\nTIMEBASE=1/1\nSTART={start}\nEND={end}\ntitle={title}\n"
        for (start, title), end in zip(markers, ends, strict=True)
    ]
    path.with_suffix(".txt").write_text(";FFMETADATA1\n" + "".join(parts))
    tags = ["location=+12.3456-012.3456/", "comment=Take two", "title=At home"]
    ffmpeg(
        "-i",
        path.with_suffix(".plain.wav"),
        "-i",
        path.with_suffix(".txt"),
        "-map_chapters",
        1,
        "-c:a",
        "alac",
        *(word for tag in tags for word in ("-metadata", tag)),
        path,
    )
    return path


@pytest.mark.parametrize(("head", "tail"), [(0, 0), (7, 8)])
def test_an_audiobook_meets_every_rule_of_acx(run, here, head, tail):
    voice = talkers()[0]
    write(here / "one.wav", np.pad(voice + hiss(len(voice)), (head * RATE, tail * RATE)))
    (line,) = records(run("one.wav", "--preset", "audiobook", "--json"))
    found = scenes.measure_acx("one-clean.mp3")
    assert -23 <= found["rms"] <= -18
    assert found["peak"] <= -3
    assert -90 < found["floor"] <= -60
    assert 1 <= found["head"] <= 5
    assert 1 <= found["tail"] <= 5
    stream = probe("one-clean.mp3")["streams"][0]
    assert (stream["sample_rate"], stream["bit_rate"], stream["channels"]) == ("44100", "192000", 1)
    delivered = line["delivered"]
    assert [rule["met"] for rule in delivered["rules"]] == [True] * 9
    for ours, theirs, slack in (("rms_db", "rms", 0.1), ("true_peak_db", "peak", 0.2), ("floor_db", "floor", 1)):
        assert delivered[ours] == pytest.approx(found[theirs], abs=slack)


@pytest.mark.parametrize(
    ("preset", "output", "lufs", "rate"),
    [("podcast", "a-clean.mp3", -16, 44100), ("broadcast", "a-clean.wav", -23, 48000)],
)
def test_a_preset_is_met_and_an_option_overrides_it(run, here, preset, output, lufs, rate):
    write(here / "a.wav", talkers()[0])
    done = run("a.wav", "--preset", preset)
    assert (done.warnings, "NOT MET" in done.stderr, "met: loudness" in done.stderr) == ([], False, True)
    loudness, peak = scenes.measure_r128(output)
    assert loudness == pytest.approx(lufs, abs=0.5)
    assert peak <= -1
    assert int(probe(output)["streams"][0]["sample_rate"]) == rate

    (line,) = records(run("a.wav", "--preset", preset, "--loudness", "-19", "--peak", "-6", "--overwrite", "--json"))
    assert scenes.measure_r128(output)[1] <= -6
    assert [rule["rule"] for rule in line["delivered"]["rules"] if not rule["met"]] == ["loudness"]
    assert "misses a rule" in line["warnings"][0]


@pytest.mark.parametrize(("extension", "kilobits"), [("m4a", 24), ("opus", 24), ("mp3", 64)])
def test_the_decoded_file_is_under_its_peak(run, here, extension, kilobits):
    voice = talkers(44100)[0][: 5 * 44100]
    write(here / "a.wav", voice, 44100)
    (line,) = records(run("a.wav", "--loudness", "-13", "--bitrate", kilobits, "--format", extension, "--json"))
    loudness, peak = scenes.measure_r128(line["output"])
    assert peak <= -1
    if extension == "opus":  # Lull measures with libopus, whose peaks at low bit rates are not ffmpeg's own decoder's
        loudness, peak = scenes.measure_r128(line["output"], "-c:a", "libopus")
        assert peak <= -1
    assert line["delivered"]["true_peak_db"] == pytest.approx(peak, abs=0.2)
    assert line["delivered"]["loudness_lufs"] == pytest.approx(loudness, abs=0.2)
    assert line["delivered"]["bitrate"] == pytest.approx(kilobits, rel=0.35)


def test_an_encoder_that_adds_peaks_is_run_again(run, here, stand_in):
    write(here / "a.wav", talkers()[0][: 4 * RATE])
    louder = 'if [[ " $* " == *" -c:0 aac "* ]]; then exec $real "${@:1:$#-1}" -af volume=3dB "${@: -1}"; fi'
    run("a.wav", "--loudness", "-16", "-o", "a.m4a", env=stand_in("ffmpeg", louder + '; exec $real "$@"'))
    loudness, peak = scenes.measure_r128("a.m4a")
    assert peak <= -1
    assert loudness == pytest.approx(-16, abs=1)


@pytest.mark.parametrize("extension", ["mp3", "m4a", "opus"])
@pytest.mark.parametrize("options", [[], ["--mix"]])
def test_tags_a_cover_and_chapters_are_written(run, here, extension, options):
    write(here / "a.wav", talkers()[0][: 3 * RATE])
    ffmpeg("-f", "lavfi", "-i", "color=s=16x16", "-frames:v", 1, "cover.png")
    (here / "list.txt").write_text("0:00 Intro; a=b\n0:01.5 Café #2\n", "utf-8")
    words = ["--tag", "title=Épisode = 1", "--tag", "artist=Us", "--cover", "cover.png", "--chapters", "list.txt"]
    assert not run("a.wav", *words, *options, "-o", f"out.{extension}").warnings
    found = probe(f"out.{extension}")
    assert (tags_of(found)["title"], tags_of(found)["artist"]) == ("Épisode = 1", "Us")
    assert "png" in [stream.get("codec_name") for stream in found["streams"]]
    assert chapters_of(f"out.{extension}") == [(0, "Intro; a=b"), (1.5, "Café #2")]


@pytest.mark.parametrize("extension", ["mp3", "m4a", "opus"])
def test_a_mix_takes_its_inputs_markers_and_nothing_private(run, here, extension):
    host, guest = (voice[: 3 * RATE] for voice in talkers())
    paths = [
        with_markers(here / "guest.m4a", guest, (0, "Guest")),
        with_markers(here / "host.m4a", host, (0, "Intro"), (1, "Talk")),
    ]
    run(*paths, "--offsets", "2,0", "--mix", "-o", f"mix.{extension}")
    assert chapters_of(f"mix.{extension}") == [(0, "Intro"), (1, "Talk"), (2, "Guest")]
    run(paths[0], "--mix", "-o", f"alone.{extension}")
    run(paths[0], "--preset", "podcast", "-o", f"podcast.{extension}")
    for name, title in (("mix", None), ("alone", "At home"), ("podcast", "At home")):
        tags = tags_of(probe(f"{name}.{extension}"))
        assert (tags.get("title"), tags.get("location"), tags.get("comment")) == (title, None, None)


def test_another_rate_keeps_the_times_of_markers_and_the_time_reference(run, here):
    run(with_markers(here / "a.m4a", talkers()[0][: 3 * RATE], (0, "One"), (2, "Two")), "-o", "a.wav", "--rate", "8000")
    ffmpeg("-i", "a.wav", "-write_bext", 1, "-metadata", "time_reference=80000", "b.wav")
    assert not run("a.wav", "b.wav", "--rate", "48000").warnings
    assert len(decode("a-clean.wav")) == 3 * 48000
    assert chapters_of("a.wav") == chapters_of("a-clean.wav") == [(0, "One"), (2, "Two")]
    assert tags_of(probe("b-clean.wav"))["time_reference"] == "480000"


def test_no_old_loudness_stays_in_xml(run, here):
    ixml = b"<BWFXML><BEXT><BWF_LOUDNESS_VALUE>-20.7</BWF_LOUDNESS_VALUE></BEXT><TAKE>3</TAKE></BWFXML>"
    axml = (
        b'<a><e:loudnessMetadata method="x"><e:integratedLoudness>-20.7</e:integratedLoudness></e:loudnessMetadata></a>'
    )
    audio = riff.chunk(b"data", pcm16(talkers()[0][: 2 * RATE]))
    (here / "a.wav").write_bytes(riff.wave(riff.fmt(RATE), riff.chunk(b"iXML", ixml), riff.chunk(b"axml", axml), audio))
    run("a.wav", "--loudness", "-30")
    chunks = dict(riff.chunks_of((here / "a-clean.wav").read_bytes()))
    assert (chunks[b"iXML"], chunks[b"axml"]) == (b"<BWFXML><BEXT></BEXT><TAKE>3</TAKE></BWFXML>", b"<a></a>")


def test_resume_knows_an_earlier_mix_from_a_recording(run, here):
    paths = [write(here / "a.wav"), write(here / "b.wav")]
    words = ["--together", "--mix", "-o", "mix.wav", "--resume", "--json"]
    run(*paths, *words)
    assert [line["status"] for line in records(run(*paths, "mix.wav", *words))] == ["skipped"] * 2
    before = read("b.wav")
    run(*paths, "--together", "--mix", "-o", "b.wav", "--resume", status=1)
    assert np.array_equal(read("b.wav"), before)

    run(*paths, "--together", "--bleed", "--out-dir", "out")
    (here / "out/b.wav").unlink()
    lines = records(run(*paths, "--together", "--bleed", "--out-dir", "out", "--resume", "--json"))
    assert [line["status"] for line in lines] == ["skipped", "done"]


@pytest.mark.parametrize("changed", ["a.wav", "b.wav", "tune.wav"])
def test_resume_mixes_again_when_anything_in_the_mix_has_changed(run, here, changed):
    for name in ("a.wav", "b.wav", "tune.wav"):
        write(here / name)
    words = ["a.wav", "b.wav", "--together", "--mix", "--music", "tune.wav", "-o", "mix.wav", "--resume"]
    run(*words)
    write(here / changed, hiss(2 * RATE))
    assert any("another version" in line for line in run(*words).warnings)
    assert len(read("mix.wav")) >= 2 * RATE

    # It could not be made again.
    mix = (here / "mix.wav").read_bytes()
    (here / changed).unlink()
    subprocess.run([run.program, *words], capture_output=True)
    assert (here / "mix.wav").read_bytes() == mix


def test_a_chapter_past_the_end_is_refused(run, here):
    write(here / "a.wav")
    (here / "list.txt").write_text("0:00 One\n1:00 Two\n")
    assert "list.txt: has a chapter at 1:00" in run.fails("a.wav", "--chapters", "list.txt", "-o", "a.mp3")
    assert names_in(here) == ["a.wav", "list.txt"]


def test_an_episode_file_gives_the_bytes_of_its_command(run, here):
    host, guest = scenes.take_turns(talkers(), RATE, 8)[0]
    write(here / "show/host.wav", host)
    write(here / "show/takes/guest.wav", guest[RATE:])
    write(here / "show/tune.wav", scenes.tune(RATE, 1))
    (here / "show/pilot.json").write_text(
        '{"format": "lull-episode", "version": 1, "preset": "podcast", "tags": {"title": "Pilot"}, "reduction": 20,'
        '"tracks": [{"file": "host.wav", "start": 0}, {"file": "takes\\\\guest.wav", "start": "0:01"},'
        '{"file": "tune.wav", "music": true, "start": "end"}]}',
        "utf-16",
    )
    run("show/pilot.json", "--bitrate", "64")
    words = "--offsets 0,1 --music show/tune.wav@end --preset podcast --tag title=Pilot --reduction 20 --bitrate 64"
    run("show/host.wav", "show/takes/guest.wav", *words.split(), "-o", "expected.mp3")
    assert (here / "show/pilot.mp3").read_bytes() == (here / "expected.mp3").read_bytes()


def test_a_track_of_an_episode_can_be_muted_or_turned_up(run, here):
    voices, turns = scenes.take_turns(talkers(), RATE, 8)
    for name, voice in zip("ab", voices, strict=True):
        write(here / f"{name}.wav", voice)

    def gains(change):
        tracks = f'[{{"file": "a.wav"}}, {{"file": "b.wav", {change}}}]'
        (here / "e.json").write_text(f'{{"format": "lull-episode", "version": 1, "tracks": {tracks}}}')
        run("e.json", "--overwrite")
        return np.array([scenes.gain_of(voices[who, when], read("e.wav")[when, 0]) for who, when in turns])

    assert gains('"gain": 4') - gains('"gain": 0') == pytest.approx([0, 4], abs=0.1)
    assert gains('"muted": true')[1] < -60
