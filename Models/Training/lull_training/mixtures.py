"""Writes pairs of clean and noisy files for scoring: one recording of speech plus one of noise, and nothing else."""

import argparse
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import soundfile

from .audio import RATE, InputError, gain, group_recordings, read_mono, rms, with_rms
from .command import positive, run_command

LONGEST_SECONDS = 6
PEAK = 0.5


def _choose(folder: Path, count: int, random: np.random.Generator) -> list[Path]:
    """Takes the folder's speakers or kinds of noise in turn."""
    groups = group_recordings(folder)
    return [paths[random.integers(len(paths))] for paths in islice(cycle(groups.values()), count)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lull_training.mixtures", description=__doc__)
    parser.add_argument("--speech", type=Path, required=True, metavar="DIR")
    parser.add_argument("--noise", type=Path, required=True, metavar="DIR")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets clean/ and noisy/")
    parser.add_argument("--count", type=positive, default=200)
    parser.add_argument("--snr", type=float, nargs=2, default=(0, 15), metavar=("LOWEST", "HIGHEST"), help="in dB")
    arguments = parser.parse_args()

    random = np.random.default_rng(0)
    sources = [_choose(folder, int(arguments.count), random) for folder in (arguments.speech, arguments.noise)]
    for kind in ("clean", "noisy"):
        (arguments.out / kind).mkdir(parents=True)
    for number, (speech_path, noise_path) in enumerate(zip(*sources, strict=True)):
        clean = read_mono(speech_path)[: LONGEST_SECONDS * RATE]
        noise = np.resize(np.trim_zeros(read_mono(noise_path)), len(clean))
        for path, signal in ((speech_path, clean), (noise_path, noise)):
            if not signal.any():
                raise InputError(f"{path}: is silent")
        noisy = clean + with_rms(noise, rms(clean) * gain(-random.uniform(*arguments.snr)))
        for kind, signal in (("clean", clean), ("noisy", noisy)):
            soundfile.write(arguments.out / kind / f"{number:04}.wav", signal * PEAK / np.abs(noisy).max(), RATE)


if __name__ == "__main__":
    run_command(main)
