"""Impulse responses: recorded ones, made-up ones, and what is left of one when its room is removed."""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from .audio import RATE, Signal, gain
from .effects import Random, colour, log_uniform, low_pass

DIRECT_SECONDS = 0.005
DRY_DECAY_SECONDS = 0.13  # to fall by 60 dB. A voice with no room at all is out of a mask's reach.

_SECONDS = (np.arange(RATE) / RATE).astype(np.float32)


def _decay(seconds: Signal, reverberation_time: float) -> Signal:
    return np.asarray(np.exp(seconds * np.float32(-np.log(1000) / reverberation_time)))


def _since_direct(response: Signal) -> Signal:
    """The seconds since the direct sound ended, and zero until then."""
    arrival = np.argmax(np.abs(response) >= 0.5 * np.abs(response).max())
    return np.asarray(np.maximum(_SECONDS[: len(response)] - _SECONDS[arrival] - DIRECT_SECONDS, 0))


def _made_up(random: Random) -> Signal:
    """Reflections that grow denser with time, and die sooner at high frequencies."""
    since_first = np.maximum(_SECONDS - log_uniform(random, 0.001, 0.02), 0)
    density = np.minimum((since_first > 0) * 0.01 + (since_first / log_uniform(random, 0.01, 0.12)) ** 2, 1)
    reflections = random.standard_normal(RATE, np.float32) * (random.random(RATE) < density) / (density + 1e-3) ** 0.5
    spectrum = fft.rfft(reflections.astype(np.float32)) * colour(random, RATE, 2, random.uniform(-1.5, 0.3))
    low, high = low_pass(RATE, 500, 600), 1 - low_pass(RATE, 3500, 4000)
    time = log_uniform(random, 0.18, 1.3)
    bands = (low, random.uniform(0.8, 1.3)), (1 - low - high, 1), (high, random.uniform(0.5, 1))
    response: Signal = np.sum([fft.irfft(spectrum * band) * _decay(_SECONDS, time * k) for band, k in bands], axis=0)
    response[0] = np.linalg.norm(response) * gain(random.uniform(-6, 13))
    return response


def room(random: Random, recorded: Sequence[Signal]) -> Signal:
    """At most a second long."""
    if not recorded or random.random() < 0.55:
        return _made_up(random)
    response = recorded[int(random.integers(len(recorded)))][:RATE]
    return np.where(_since_direct(response) > 0, response * gain(random.uniform(-6, 3)), response)


def without_room(response: Signal) -> Signal:
    return response * _decay(_since_direct(response), DRY_DECAY_SECONDS)
