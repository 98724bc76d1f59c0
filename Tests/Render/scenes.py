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


def take_turns(voices, rate, seconds, turn_seconds=3.0, seed=0):
    """Each voice on a track of its own, and each turn as (who, slice). No two turns are the same sound, since each is
    played at its own speed."""
    random = np.random.default_rng(seed)
    tracks = np.zeros((len(voices), round(seconds * rate)), np.float32)
    turns, start = [], rate // 2
    while (end := start + round(turn_seconds * random.uniform(0.8, 1.2) * rate)) < tracks.shape[1]:
        who = len(turns) % len(voices)
        places = np.arange(end - start) * random.uniform(0.85, 1.15)
        piece = np.take(voices[who], random.integers(len(voices[who])) + np.arange(int(places[-1]) + 2), mode="wrap")
        words = np.interp(places, np.arange(len(piece)), piece) * signal.windows.tukey(len(places), 0.02)
        tracks[who, start:end] = words * 0.05 / words.std()
        turns.append((who, slice(start, end)))
        start = end + round(random.uniform(0.4, 0.7) * rate)
    return tracks, turns


def delayed(samples, frames):
    return np.pad(samples, (frames, 0))[: len(samples)]


def recorded(samples, rate, start, drift_ppm=0.0):
    """By a recorder that starts late, and whose clock runs fast."""
    pace = 1 / (1 + drift_ppm / 1e6)
    length = int((len(samples) - start * rate) / pace) - 1
    result = np.empty(length, np.float32)
    for first in range(0, length, 1 << 20):
        places = start * rate + np.arange(first, min(first + (1 << 20), length)) * pace
        before = places.astype(int)
        result[first : first + len(places)] = samples[before] + (places - before) * (
            samples[before + 1] - samples[before]
        )
    return result


def tune(rate, seconds):
    """Stereo, with a note of its own on each side."""
    time = np.arange(round(seconds * rate)) / rate
    return 0.1 * np.sin(2 * np.pi * np.outer(time, [523, 659])) * signal.windows.tukey(len(time), 0.01)[:, None]


def gain_of(part, output):
    """How much of a signal is in another, in dB."""
    return 20 * np.log10(abs(output @ part) / (part @ part) + 1e-10)


def late_by(part, output, reach):
    """The frames by which a signal is late in an output that has `reach` more at each end."""
    return int(np.argmax(np.abs(signal.correlate(output, part, "valid")))) - reach


def measure_acx(path):
    """RMS, peak, the RMS of the quietest half second, and the seconds under -50 dB at each end, by ffmpeg."""
    graph = "astats=length=0.5:measure_perchannel=none,silencedetect=n=-50dB:d=0.2"
    report = subprocess.run(
        ["ffmpeg", "-i", path, "-af", graph, "-f", "null", "-"], capture_output=True, text=True
    ).stderr
    rms = float(re.findall(r"RMS level dB: (\S+)", report)[-1])
    decode = ["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "44100", "-f", "f32le", "-"]
    samples = np.frombuffer(subprocess.run(decode, check=True, capture_output=True).stdout, np.float32)
    powers = np.mean(np.square(samples[: len(samples) // 2205 * 2205].reshape(-1, 2205), dtype=float), axis=1)
    floor = 10 * np.log10(np.convolve(powers, np.ones(10) / 10, "valid").min() + 1e-20)
    quiet = [
        (float(end), float(length))
        for end, length in re.findall(r"silence_end: (\S+) \| silence_duration: (\S+)", report)
    ]
    head = sum(length for end, length in quiet if end - length < 0.1)
    tail = sum(length for end, length in quiet if end > len(samples) / 44100 - 0.1)
    return {"rms": rms, "peak": measure_r128(path)[1], "floor": floor, "head": head, "tail": tail}


def measure_r128(path, *decoding):
    """Integrated loudness and true peak, by ffmpeg."""
    graph = "ebur128=peak=true:metadata=1,ametadata=print:file=-"
    command = ["ffmpeg", "-v", "error", *decoding, "-i", path, "-map", "0:a:0", "-af", graph, "-f", "null", "-"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    peak = max(map(float, re.findall(r"true_peaks_ch\d+=(\S+)", report)))
    return float(re.findall(r"r128\.I=(\S+)", report)[-1]), 20 * np.log10(peak + 1e-10)
