"""Two people at two microphones, and measures of what becomes of each voice."""

import functools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

BLEED_DB = -16
GAINS_DB = (0, -13)
LATE_SECONDS = 0.004
NOISE_DB = -35


@functools.cache
def talkers(rate=16000):
    """The test voice, and the same a fifth lower and from another place in the text."""
    samples, original = soundfile.read(Path(__file__).parent.parent / "Data/speech.wav")
    first = signal.resample_poly(samples, rate, original)
    return first, np.roll(signal.resample_poly(first, 7, 5), 3 * rate)[: len(first)]


def level(samples):
    return 10 * np.log10(np.mean(np.square(samples)) + 1e-20)


def scaled(samples, decibels):
    return samples * 10 ** (decibels / 20)


@dataclass
class Scene:
    """Each talks alone twice, in turn, and then both talk at once."""

    rate: int
    voices: np.ndarray  # each talker in their own microphone
    microphones: np.ndarray
    alone: np.ndarray  # for each talker, whether only they are talking
    both: np.ndarray

    def write(self, folder):
        paths = [folder / "host.wav", folder / "guest.wav"]
        for path, samples in zip(paths, self.microphones, strict=True):
            soundfile.write(path, samples, self.rate, "PCM_24")
        return paths

    def bleed_fall(self, plain, treated):
        return [level(plain[i][self.alone[1 - i]]) - level(treated[i][self.alone[1 - i]]) for i in (0, 1)]

    def voice_change(self, plain, treated, when):
        """How the part of each output that is its own talker's voice changes, in dB."""
        return [
            20 * np.log10((treated[i] @ (self.voices[i] * when[i])) / (plain[i] @ (self.voices[i] * when[i])))
            for i in (0, 1)
        ]


def converse(talkers, rate, rooms=(None, None), gains_db=GAINS_DB, bleed_db=BLEED_DB, noise_db=NOISE_DB, seed=0):
    """Cuts each talker's speech in three. A room is the impulse response from that talker to the other microphone."""
    third = min(map(len, talkers)) // 3
    step = third + rate // 4
    dry = np.zeros((2, 5 * step + rate))
    talking = np.zeros(dry.shape, bool)
    for who, speech in enumerate(talkers):
        for part, turn in enumerate((who, who + 2, 4)):
            start = rate // 2 + turn * step
            dry[who, start : start + third] = speech[part * third :][:third] * 0.05 / speech.std()
            talking[who, start : start + third] = True
    heard = dry.copy()
    for who, room in enumerate(rooms):
        far = dry[who] if room is None else signal.fftconvolve(dry[who], room)[: dry.shape[1]]
        heard[1 - who] += np.roll(scaled(far, bleed_db + level(dry[who]) - level(far)), round(LATE_SECONDS * rate))
    heard += scaled(0.05 * np.random.default_rng(seed).standard_normal(dry.shape), noise_db)
    gains = scaled(1.0, np.array(gains_db))[:, None]
    return Scene(rate, dry * gains, heard * gains, talking & ~talking[::-1], talking.all(axis=0))


def measure_r128(path):
    """Integrated loudness and true peak, by ffmpeg."""
    graph = "ebur128=peak=true:metadata=1,ametadata=print:file=-"
    command = ["ffmpeg", "-v", "error", "-i", path, "-map", "0:a:0", "-af", graph, "-f", "null", "-"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    peak = max(map(float, re.findall(r"true_peaks_ch\d+=(\S+)", report)))
    return float(re.findall(r"r128\.I=(\S+)", report)[-1]), 20 * np.log10(peak + 1e-10)
