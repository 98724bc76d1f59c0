"""Singing and held vowels, made from speech with the WORLD vocoder. Open recordings of them are scarce."""

import numpy as np
import pyworld
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from .audio import RATE, Signal, with_rms
from .effects import Random, log_uniform

Array = NDArray[np.float64]

FRAME_RATE = 125
LOWEST_PITCH, HIGHEST_PITCH = 65, 1050


def _drift(random: Random, frames: int, hertz: float) -> Array:
    """Random and smooth, with a deviation of about 1."""
    width = FRAME_RATE / (2 * np.pi * hertz)
    return np.asarray(gaussian_filter1d(random.standard_normal(frames), width) * (3.5 * width) ** 0.5)


def _timing(random: Random, vowels: NDArray[np.intp], frames: int) -> Array:
    """For each frame of the song, its place in the speech. Consonants keep their pace, and vowels are held."""
    usual_seconds = log_uniform(random, 0.2, 2.5)
    lengths = np.ones(frames)
    for vowel in vowels:
        seconds = min(usual_seconds * random.lognormal(0, 0.7), 6)
        reach = int(random.integers(1, 3))
        lengths[max(vowel - reach, 0) : vowel + reach] += seconds * FRAME_RATE / (2 * reach)
    starts = np.cumsum(lengths) - lengths
    return np.interp(np.arange(starts[-1]), starts, np.arange(frames))


def _melody(random: Random, notes: NDArray[np.intp], spoken_pitch: float) -> Array:
    """The pitch of each frame, given the number of its note: with glides, vibrato, drift and jitter."""
    frames = len(notes)
    steps = np.rint(random.normal(0, random.uniform(0.5, 4), notes.max() + 1))
    semitones = gaussian_filter1d(np.cumsum(steps)[notes].clip(-9, 9), random.uniform(1, 7))
    cycles = np.cumsum(random.uniform(4, 7.5) * (1 + 0.06 * _drift(random, frames, 1))) / FRAME_RATE
    depth = random.uniform(0.1, 1.1) if random.random() < 0.65 else 0
    semitones += depth * (1 + 0.3 * _drift(random, frames, 0.5)) * np.sin(2 * np.pi * cycles)
    semitones += random.uniform(0.04, 0.25) * _drift(random, frames, 1.5)
    semitones += random.uniform(0.01, 0.1) * _drift(random, frames, 20)
    centre = spoken_pitch * 2 ** random.triangular(-0.5, 1.2, 2.2)
    return np.asarray(np.clip(centre * 2 ** (semitones / 12), LOWEST_PITCH, HIGHEST_PITCH))


def sing(random: Random, speech: Signal) -> Signal:
    """Empty if the speech holds no vowel."""
    samples, period_ms = speech.astype(float), 1000 / FRAME_RATE
    pitch, times = pyworld.dio(samples, RATE, frame_period=period_ms)
    envelope = pyworld.cheaptrick(samples, pitch, times, RATE)
    breathiness = pyworld.d4c(samples, pitch, times, RATE, threshold=0)
    strength = gaussian_filter1d(np.sqrt(envelope.sum(1)) * (pitch > 0), 1.5) * (pitch > 0)
    vowels = find_peaks(strength, height=0.3 * strength.max(), distance=FRAME_RATE // 8)[0]
    if not len(vowels):
        return speech[:0]

    places = _timing(random, vowels, len(pitch))
    before, share, nearest = places.astype(int), places[:, None] % 1, np.rint(places).astype(int)
    envelope, breathiness = (rows[before] * (1 - share) + rows[before + 1] * share for rows in (envelope, breathiness))
    notes = np.searchsorted((vowels[:-1] + vowels[1:]) / 2, places)
    melody = _melody(random, notes, float(np.median(pitch[vowels]))) * (pitch[nearest] > 0)

    # From a dull hum to a bright, pressed voice, with swells.
    octaves = np.log2(np.linspace(0, RATE / 2, envelope.shape[1]).clip(300) / 300)
    decibels = random.uniform(-6, 3) * octaves + random.uniform(0, 2.5) * _drift(random, len(places), 0.7)[:, None]
    breathiness **= log_uniform(random, 0.7, 4)
    song = pyworld.synthesize(melody, envelope * 10 ** (decibels / 10), breathiness, RATE, period_ms)
    return with_rms(song.astype(np.float32))
