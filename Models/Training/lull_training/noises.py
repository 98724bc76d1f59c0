"""Made-up noises, for the kinds that open recordings hold too little of."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.signal import resample

from .audio import RATE, Signal, gain, with_rms
from .effects import Random, colour, frequencies, log_uniform, low_pass, ramp, shaped, wander


def _white(random: Random, length: int) -> Signal:
    return random.standard_normal(length, np.float32)


def steady(random: Random, length: int, tilt_db: float | None = None) -> Signal:
    """Hiss, air conditioning, a road heard from inside."""
    if tilt_db is None:
        tilt_db = random.uniform(-8, 1.5) if random.random() < 0.75 else 0
    return shaped(_white(random, length), colour(random, length, random.uniform(0, 7), tilt_db))


def rumble(random: Random, length: int) -> Signal:
    """Vehicles and buildings, down to infrasound and a drifting offset."""
    response = 1 / (1 + (frequencies(length) / log_uniform(random, 3, 200)) ** random.uniform(1.3, 3))
    return shaped(_white(random, length), response.astype(np.float32)) * wander(random, length, 1, random.uniform(0, 4))


def _buzz(random: Random, turns: NDArray[np.float64], harmonics: int) -> Signal:
    """A random periodic wave, read at `turns`."""
    numbers = np.arange(1, harmonics + 1)
    amplitudes = random.random(harmonics) ** random.uniform(0, 2.5) / numbers ** random.uniform(0, 1.5)
    period = np.zeros(2049, complex)
    period[numbers] = amplitudes * np.exp(2j * np.pi * random.random(harmonics))
    table = np.fft.irfft(period)
    return np.interp(turns % 1 * len(table), np.arange(len(table) + 1), np.append(table, table[0])).astype(np.float32)


def tones(random: Random, length: int) -> Signal:
    """Mains hum, buzz, a whine or beeps."""
    # Mains of exactly 50 or 60 Hz would teach the network to take a voice on those pitches for hum.
    mains = random.uniform(46, 64) * random.integers(1, 3)
    buzz, whine = log_uniform(random, 45, 2000), random.uniform(700, 7600)
    pitch, seconds = float(random.choice([mains, buzz, whine])), np.arange(length) / RATE
    signal = _buzz(random, seconds * pitch, min(int(7900 / pitch), int(log_uniform(random, 1, 80))))
    if pitch > 400 and random.random() < 0.3:
        signal *= (seconds * random.uniform(0.3, 4) + random.random()) % 1 < random.uniform(0.2, 0.7)
    return signal


def drone(random: Random, length: int) -> Signal:
    """A motor at the pitch of a voice. It is steadier than any singer, and is there from the first moment."""
    pitch = log_uniform(random, 60, 500)
    speed = wander(random, length, log_uniform(random, 0.2, 2), random.choice([0, log_uniform(random, 0.001, 0.012)]))
    turns = np.cumsum(speed, dtype=float) * (pitch / RATE)
    signal = _buzz(random, turns, min(int(7900 / pitch), int(log_uniform(random, 2, 50))))
    return signal * wander(random, length, log_uniform(random, 0.3, 4), random.uniform(0, 1))


def fan(random: Random, length: int) -> Signal:
    """Air, chopped by the blades, over a motor."""
    turns = np.arange(length, dtype=np.float32) * np.float32(2 * np.pi * log_uniform(random, 3, 60) / RATE)
    air = with_rms(steady(random, length)) * (1 + random.uniform(0, 0.5) * np.sin(turns))
    return np.asarray(air + with_rms(tones(random, length), log_uniform(random, 0.05, 1)), np.float32)


def clatter(random: Random, length: int, most_often: float = 4) -> Signal:
    """Keys, cutlery and knocks: a few ringing objects, struck at random."""
    signal = np.zeros(length, np.float32)
    size = 4000
    seconds = np.arange(size, dtype=np.float32) / RATE
    for _ in range(random.integers(1, 4)):
        strike = shaped(_white(random, size), colour(random, size, 8, random.uniform(-5, 3)))
        strike = with_rms(strike) * np.exp(-seconds / log_uniform(random, 0.001, 0.03))
        for _ in range(random.integers(4)):
            ring = np.sin(2 * np.pi * log_uniform(random, 600, 7500) * seconds)
            strike += random.random() * ring * np.exp(-seconds / log_uniform(random, 0.005, 0.06))
        for start in random.integers(
            length, size=1 + random.poisson(log_uniform(random, 0.075, 1) * most_often * length / RATE)
        ):
            signal[start : start + size] += log_uniform(random, 0.15, 1) * strike[: length - start]
    return signal


def typing(random: Random, length: int) -> Signal:
    """Quick, short clicks, no two alike."""
    signal = np.zeros(length, np.float32)
    fade = np.exp(-np.arange(1200, dtype=np.float32) / (log_uniform(random, 0.0007, 0.012) * RATE))
    starts = np.cumsum(random.gamma(4, RATE / 4 / log_uniform(random, 2.5, 12), 15 * length // RATE + 1)).astype(int)
    for start in starts[starts < length]:
        signal[start : start + len(fade)] += (gain(random.normal(0, 4)) * fade)[: length - start]
    return shaped(signal * _white(random, length), colour(random, length, 4, random.uniform(-1, 5)))


def shatter(random: Random, length: int) -> Signal:
    """Breaking glass: a crash, and then ringing shards that grow fewer."""
    signal = np.zeros(length, np.float32)
    seconds = np.arange(5000, dtype=np.float32) / RATE
    for start in random.integers(length, size=1 + length // (4 * RATE)):
        crash = _white(random, len(seconds)) * np.exp(-seconds / log_uniform(random, 0.01, 0.1))
        signal[start : start + len(seconds)] += crash[: length - start]
        for delay in random.exponential(log_uniform(random, 0.05, 0.5), random.integers(5, 40)):
            if (place := start + int(delay * RATE)) < length:
                shard = np.sin(np.float32(2 * np.pi * log_uniform(random, 1200, 7800)) * seconds)
                shard *= log_uniform(random, 0.1, 1.5) * np.exp(-seconds / log_uniform(random, 0.004, 0.08))
                signal[place : place + len(seconds)] += shard[: length - place]
    return shaped(signal, colour(random, length, 4, random.uniform(-2, 3)))


def crackle(random: Random, length: int) -> Signal:
    """Fire, static and bad cables: sharp clicks of very uneven size, alone or in bursts."""
    signal = np.zeros(length, np.float32)
    for start in random.integers(length, size=1 + random.poisson(log_uniform(random, 0.3, 8) * length / RATE)):
        count = int(log_uniform(random, 1, 30))
        places = start + np.cumsum(random.exponential(log_uniform(random, 2, 200), count)).astype(int)
        signal[places % length] += log_uniform(random, 0.05, 1) * random.laplace(size=count)
    ring = _white(random, 400) * np.exp(-np.arange(400, dtype=np.float32) / log_uniform(random, 0.5, 60))
    return shaped(signal, colour(random, length, 5, random.uniform(-3, 3)) * fft.rfft(ring, length))


def creak(random: Random, length: int) -> Signal:
    """A hinge that sticks and slips, at a rate that lurches. Unlike a mouth, the door keeps its resonances."""
    speed = wander(random, length, log_uniform(random, 0.7, 5), random.uniform(1, 4))
    speed *= wander(random, length, random.uniform(8, 25), random.uniform(0.1, 0.7))
    turns = np.cumsum(speed, dtype=float) * (log_uniform(random, 15, 1300) / RATE)
    slips = np.interp(np.arange(1, turns[-1]), turns, np.arange(length))
    # They are placed between samples, or the network could know a high creak by its aliases.
    signal = resample(np.bincount((4 * slips).astype(int), minlength=4 * length).astype(np.float32), length)
    start = int(random.integers(length * 3 // 4))
    end = start + int(log_uniform(random, 0.3, 3) * RATE)
    push = (ramp(length, start, RATE / 30) - ramp(length, end, RATE / 30)) * wander(random, length, 5, 4)
    door = _white(random, 2000) * np.exp(-np.arange(2000, dtype=np.float32) / log_uniform(random, 15, 500))
    response = colour(random, length, 6, random.uniform(-4, 2), detail=2) * fft.rfft(door, length)
    return shaped(signal * push, response * (1 - low_pass(length, 120, 200)))


def chimes(random: Random, length: int) -> Signal:
    """Bells, glasses and ringtones: a few unrelated partials, struck again and again."""
    since_strike = (np.arange(length, dtype=np.float32) / RATE + random.random()) % log_uniform(random, 0.2, 5)
    signal = np.zeros(length, np.float32)
    for _ in range(random.integers(1, 10)):
        ring = np.sin(np.float32(2 * np.pi * log_uniform(random, 200, 7500)) * since_strike)
        signal += log_uniform(random, 0.05, 1) * ring * np.exp(-since_strike / log_uniform(random, 0.1, 4))
    return signal


def gusts(random: Random, length: int) -> Signal:
    """Wind on the microphone, or passing traffic."""
    response = colour(random, length, 4, random.uniform(-9, -2)) + 0.1 * low_pass(length, 1000, 2000)
    swell = wander(random, length, log_uniform(random, 0.4, 6), random.uniform(3, 10))
    return shaped(_white(random, length), response.astype(np.float32)) * swell
