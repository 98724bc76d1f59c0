"""Measures --bleed, --mix and --loudness on conversations made of recorded speech.

Usage: python -m Tests.Benchmarks.episode build/bin/lull SPEAKER... [--rooms RESPONSE...]

Each speaker is a folder of FLAC files. There is one scene without a room, and one for each impulse response.
"""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from Tests.Render import scenes

RATE = 48000
SECONDS_EACH = 18
EPISODE = ["--together", "--bleed", "--mix", "--loudness", "-16"]


def load(path):
    samples, rate = soundfile.read(path)
    return signal.resample_poly(samples, RATE, rate)


def speech_of(folder):
    parts = []
    for path in sorted(folder.glob("*.flac")):
        if sum(map(len, parts)) < SECONDS_EACH * RATE:
            parts.append(load(path))
    return np.concatenate(parts)[: SECONDS_EACH * RATE]


def cpu_seconds(lull, *words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([lull, "--quiet", "--overwrite", "--jobs", "1", *words], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(lull, scene, folder):
    inputs = scene.write(folder)

    def cleaned(*options):
        cpu_seconds(lull, *inputs, "--out-dir", folder / "out", *options)
        return [soundfile.read(folder / "out" / path.name)[0] for path in inputs]

    plain, treated = cleaned(), cleaned("--together", "--bleed")
    cpu_seconds(lull, *inputs, *EPISODE, "-o", folder / "episode.mp3")
    loudness, peak = scenes.measure_r128(folder / "episode.mp3")
    mix = soundfile.read(folder / "episode.mp3")[0]
    talkers = []
    for alone in scene.alone:
        soundfile.write(folder / "talker.wav", mix[: len(alone)][alone], RATE, "FLOAT")
        talkers.append(scenes.measure_r128(folder / "talker.wav")[0])
    return {
        "bleed falls": min(scene.bleed_fall(plain, treated)),
        "voice alone": min(scene.voice_change(plain, treated, scene.alone)),
        "both talking": min(scene.voice_change(plain, treated, [scene.both] * 2)),
        "LUFS": loudness,
        "true peak": peak,
        "talkers apart": abs(talkers[0] - talkers[1]),
    }


def compare_cpu(lull, scene, folder):
    scene.microphones = np.tile(scene.microphones, 4)
    inputs = scene.write(folder)
    commands = {
        "cleaning to WAV": ["--out-dir", folder / "out"],
        "cleaning to MP3": ["--out-dir", folder / "out", "--format", "mp3"],
        "the episode as WAV": [*EPISODE, "-o", folder / "episode.wav"],
        "the episode as MP3": [*EPISODE, "-o", folder / "episode.mp3"],
    }
    rounds = [[cpu_seconds(lull, *inputs, *words) for words in commands.values()] for _ in range(3)]
    times = np.min(rounds, axis=0)
    for name, seconds in zip(commands, times, strict=True):
        print(f"{name}: {seconds:.2f} s of CPU, {seconds / times[0]:.2f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lull")
    parser.add_argument("speakers", type=Path, nargs="+", help="a folder for each speaker")
    parser.add_argument("--rooms", type=Path, nargs="*", default=[], help="impulse responses, one for each scene")
    parser.add_argument("--only", choices=["sound", "cpu"])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for number, room in enumerate([None, *options.rooms]):
            pair = [speech_of(options.speakers[(2 * number + who) % len(options.speakers)]) for who in (0, 1)]
            scene = scenes.converse(pair, RATE, [room and load(room)] * 2, seed=number)
            if options.only == "cpu":
                break
            figures = measure(options.lull, scene, Path(folder))
            print(
                room.stem if room else "no room", *(f"{name} {value:.2f}" for name, value in figures.items()), sep=", "
            )
        if options.only != "sound":
            compare_cpu(options.lull, scene, Path(folder))


if __name__ == "__main__":
    main()
