"""Nothing is lost: not an input, not an earlier output, and not by a run that ends early."""

import json
import os
import resource
import signal
import stat

import pytest

from Tests.Cli import riff
from Tests.Cli.support import RATE, names_in, noisy, pcm16, read, write

ENDLESS_HEADER = riff.wave(riff.fmt(RATE), riff.chunk(b"data", b"", size=0xFFFFFFFF), size=0xFFFFFFFF)


def start_and_stall(run, *words):
    """Returns once lull has taken more audio than a pipe holds, so that it must be writing."""
    process = run.start("-", *words)
    process.stdin.write(ENDLESS_HEADER)
    for _ in range(3):
        process.stdin.write(pcm16(noisy()))
    return process


def test_a_second_name_is_an_input_and_never_an_output(run, here):
    originals = [write(here / name).read_bytes() for name in ("host.wav", "guest.wav")]
    run("host.wav", "guest.wav")
    assert names_in(here) == ["guest-clean.wav", "guest.wav", "host-clean.wav", "host.wav"]
    assert [(here / name).read_bytes() for name in ("host.wav", "guest.wav")] == originals


def test_an_existing_output_is_kept_resumed_or_replaced(run, here):
    write(here / "a.wav")
    output = here / "a-clean.wav"
    output.write_text("earlier")
    output.chmod(0o600)
    line = run.fails("a.wav")
    assert all(word in line for word in ("a-clean.wav", "--overwrite", "--resume"))

    done = run("a.wav", write(here / "b.wav"), "--resume", "--json", "--jobs", 1)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["skipped", "done"]
    assert "a-clean.wav already exists" in done.stderr
    assert output.read_text() == "earlier"

    run("a.wav", "--overwrite")
    assert len(read(output)) == len(read("a.wav"))
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
    assert len(names_in(here)) == 4


@pytest.mark.parametrize("policy", ["--overwrite", "--resume"])
@pytest.mark.parametrize("output", ["in/a.wav", "in/../in/a.wav", "soft.wav", "hard.wav", "linked/a.wav"])
def test_an_output_that_is_the_input_is_refused(run, here, output, policy):
    original = write(here / "in" / "a.wav").read_bytes()
    (here / "soft.wav").symlink_to("in/a.wav")
    (here / "hard.wav").hardlink_to("in/a.wav")
    (here / "linked").symlink_to("in")
    assert "is one of the inputs" in run.fails("in/a.wav", "-o", output, policy)
    assert (here / "in" / "a.wav").read_bytes() == original


def test_an_input_is_safe_from_every_other_way_of_writing(run, here):
    original = write(here / "in" / "a-clean.wav").read_bytes()
    write(here / "in" / "a.wav")
    victim = here / "in" / "a-clean.wav"
    (here / "picture.png").symlink_to(victim)
    assert "is one of the inputs" in run("in/a.wav", victim, "--overwrite", status=1).stderr
    assert "is one of the inputs" in run("in", "--out-dir", "in", "--overwrite", status=1).stderr
    assert "is one of the inputs" in run.fails(victim, "-o", "b.wav", "--spectrogram", "picture.png", "--overwrite")
    with victim.open("rb") as source:
        assert "is one of the inputs" in run.fails("-", "-o", victim, "--overwrite", stdin=source)
    with victim.open("ab") as sink:
        assert "is one of the inputs" in run.fails(victim, "-o", "-", stdout=sink)
    assert victim.read_bytes() == original


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_output_and_no_half_file(run, here, number):
    (here / "b.wav").write_text("earlier")
    with start_and_stall(run, "-o", "b.wav", "--overwrite") as process:
        process.send_signal(number)
        assert process.wait(20) == -number
    assert (here / "b.wav").read_text() == "earlier"
    left = [name for name in names_in(here) if not (number == signal.SIGKILL and name.endswith(".lull-part"))]
    assert left == ["b.wav"]


def test_an_output_that_appears_meanwhile_is_not_replaced(run, here):
    with start_and_stall(run, "-o", "b.wav") as process:
        (here / "b.wav").write_text("another program's")
        process.stdin.close()
        assert process.wait(20) == 1
        assert b"already exists" in process.stderr.read()
    assert (here / "b.wav").read_text() == "another program's"
    assert names_in(here) == ["b.wav"]


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3", "m4a"])
def test_running_out_of_room_leaves_nothing(run, here, kind):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    write(here / "a.wav", noisy())
    line = run.fails("a.wav", "-o", f"b.{kind}", preexec_fn=limit_file_size)
    assert f"b.{kind}: cannot be written" in line
    assert "free some space" in line
    assert names_in(here) == ["a.wav"]


def test_a_named_pipe_or_a_link_as_output_stays_what_it_is(run, here):
    write(here / "a.wav")
    os.mkfifo("pipe.wav")
    with run.start("a.wav", "-o", "pipe.wav", "--overwrite") as process:
        streamed = (here / "pipe.wav").read_bytes()
        assert process.wait(20) == 0
    assert (here / "pipe.wav").is_fifo()

    (here / "real.wav").write_text("earlier")
    (here / "link.wav").symlink_to("real.wav")
    run("a.wav", "-o", "link.wav", "--overwrite")
    assert (here / "link.wav").is_symlink()
    assert (here / "real.wav").read_bytes() == streamed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "missing/b.wav"], "missing/b.wav: cannot be written: there is no such file or folder"),
        (["-o", "b" * 300 + ".wav"], "name too long"),
        (["-o", "b.mp3"], "MP3 holds at most 2 channels"),
        (["-o", "b.flac"], "FLAC holds at most 8 channels"),
        (["--only-channels", "10"], "a.wav: has no channel 10"),
    ],
)
def test_an_output_that_cannot_be_made_gets_one_line(run, here, words, cause):
    write(here / "a.wav", noisy(channels=9)[:100])
    assert cause in run.fails("a.wav", *words)
    assert names_in(here) == ["a.wav"]
