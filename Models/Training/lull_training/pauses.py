"""Where a voice starts and stops. Read speech lacks long pauses, and a random cut opens in the middle of a sound."""

import numpy as np

from .audio import RATE, Signal, gain
from .effects import Random, log_uniform, ramp

SEARCH_SECONDS, FRAME_SECONDS, FRAMES_IN_GAP = 0.3, 0.01, 3
REMARK_SECONDS, LISTENING_SECONDS = (0.4, 1.2), (0.8, 8)
HELD_SECONDS, HELD_FRAMES, HELD_RANGE_DB = 0.8, 16, 7


def opens_on_held_note(voice: Signal) -> bool:
    """Syllables rise and fall much further than a note does."""
    energies = [np.square(frame).sum() for frame in np.array_split(voice[: int(HELD_SECONDS * RATE)], HELD_FRAMES)]
    return bool(max(energies) < min(energies) * gain(HELD_RANGE_DB) ** 2)


def taking_turns(first: Signal, second: Signal, place: int) -> Signal:
    return np.asarray(first + ramp(len(first), place, 0.03 * RATE) * (second - first))


def nearest_gap(voice: Signal, place: int, rate: int = RATE) -> int:
    """The quietest moment near `place`, which is mostly between two words or just before a t, p or k."""
    frame, reach = int(FRAME_SECONDS * rate), int(SEARCH_SECONDS * rate)
    first = max(place - reach, 0)
    near = voice[first : place + reach]
    if len(near) < FRAMES_IN_GAP * frame:
        return place
    energies = np.square(near[: len(near) // frame * frame]).reshape(-1, frame).sum(1)
    return first + int((np.convolve(energies, np.ones(FRAMES_IN_GAP), "valid").argmin() + FRAMES_IN_GAP / 2) * frame)


def with_pause(random: Random, voice: Signal, start: int, length: int, rate: int = RATE) -> Signal:
    """Most pauses have whole sounds on both sides, or the network takes a consonant after a pause for a click."""
    end = start + length
    if random.random() < 0.85:
        start, end = start and nearest_gap(voice, start, rate), nearest_gap(voice, end, rate)
    places = np.arange(len(voice), dtype=np.float32)
    return np.asarray(voice * np.clip(np.maximum(start - places, places - end) / (FRAME_SECONDS * rate), 0, 1))


def remarks(random: Random, voice: Signal) -> Signal:
    """A few words between long pauses, as from someone who mostly listens. The last pause ends in time for some."""
    start = 0
    while (latest := len(voice) - start - int(REMARK_SECONDS[1] * RATE)) > 0:
        length = min(int(log_uniform(random, *LISTENING_SECONDS) * RATE), latest)
        voice = with_pause(random, voice, start, length)
        start += length + int(random.uniform(*REMARK_SECONDS) * RATE)
    return voice
