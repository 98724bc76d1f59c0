"""Makes noisy voices, and what should be left of them, on the fly."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.signal import lfilter

from . import channels, noises
from .audio import RATE, Signal, gain, rms, with_rms
from .corpus import Pool
from .effects import (
    Random,
    colour,
    envelope,
    filled,
    log_uniform,
    low_pass,
    shaped,
    shifted,
    step,
    wander,
    warped,
    whisper,
)
from .pauses import opens_on_held_note, remarks, taking_turns, with_pause
from .rooms import room, without_room

MIXTURE_RMS = 0.05
QUIETEST_VOICE_RMS = 0.25
PAUSE_POWER = 2e-3  # of the voice's
BURIED_POWER = 0.1  # of the noise's
RECORDED_UP_TO = 7200  # hertz: resampling to 16 kHz has emptied what is above


def unburied(voice: Signal, noise: Signal, rate: int = RATE) -> Signal:
    """A gain that takes a recording's own hiss out of the target's pauses, where the added noise hides it anyway.

    Left in, it teaches the network to leave some noise in every pause.
    """
    frame, reach = rate // 100, 15
    starts = np.arange(0, len(voice), frame)
    own, added = (np.add.reduceat(np.square(signal), starts) / frame for signal in (voice, noise))
    nearby = maximum_filter1d(own, 2 * reach + 1)
    is_heard = (nearby > PAUSE_POWER) | (nearby > BURIED_POWER * uniform_filter1d(added, reach))
    return np.repeat(uniform_filter1d(is_heard.astype(np.float32), reach // 2), frame)[: len(voice)]


def _evening(fader: Signal) -> Signal:
    """Most of the way to undoing a fader, so that the quiet side counts too. It spares the loud side's edge."""
    return np.asarray(uniform_filter1d(maximum_filter1d(fader, RATE // 8), RATE // 32) ** -0.8)


class Mixer:
    def __init__(
        self, speech: Pool, noise: Pool, rooms: Sequence[Signal], random: Random, voiceless_share: float = 0.04
    ) -> None:
        self._speech, self._noise, self._rooms, self._random = speech, noise, rooms, random
        self._voiceless_share = voiceless_share
        kinds: dict[Callable[[Random, int], Signal], float] = {
            self._recorded: 0.61,
            self._babble: 0.11,
            noises.steady: 0.08,
            noises.tones: 0.04,
            noises.fan: 0.03,
            noises.clatter: 0.03,
            noises.crackle: 0.02,
            noises.chimes: 0.015,
            noises.shatter: 0.025,
            noises.creak: 0.01,
            noises.gusts: 0.03,
        }
        self._noise_kinds, self._noise_shares = list(kinds), list(kinds.values())

    def batch(self, size: int, length: int) -> Signal:
        """[4, size, length]: the noisy voice, the voice, the voice without its room, and a gain for the loss."""
        return np.stack([self._example(length) for _ in range(size)], axis=1)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _spectrum(self, pool: Pool, length: int, speed_spread: float) -> NDArray[np.complex64]:
        """Of a stretch at a random speed, which is a longer or shorter transform read as one of `length`."""
        change = speed_spread * np.clip(self._random.normal(), -3, 3)
        taken = fft.next_fast_len(int(length * np.exp(change)), real=True)
        spectrum = fft.rfft(pool.cut(self._random, taken))[: length // 2 + 1] * np.float32(length / taken)
        spectrum = np.pad(spectrum, (0, length // 2 + 1 - len(spectrum)))
        return filled(spectrum, RECORDED_UP_TO * taken / length) if self._chance(0.8) else spectrum

    def _recorded(self, random: Random, length: int) -> Signal:
        """Disguised, or a long run learns the few recordings of each kind instead of the kind."""
        spectrum = self._spectrum(self._noise, length, 0.28 if self._chance(0.9) else 0)
        if self._chance(0.2):
            spectrum = shifted(spectrum, random.normal(0, 200))
        spectrum *= colour(random, length, 4, random.uniform(-5, 1) if self._chance(0.35) else 0)
        if self._chance(0.4):
            spectrum *= colour(random, length, random.uniform(2, 6), detail=6)
        if self._chance(0.2):
            spectrum *= fft.rfft(room(random, self._rooms), length)
        sound = np.asarray(fft.irfft(spectrum.conj() if self._chance(0.15) else spectrum, length))  # or backwards
        if self._chance(0.2):
            sound = warped(random, sound)
        if self._chance(0.1):  # the rhythm of one recording on the sound of another
            sound *= envelope(self._noise.cut(random, length), log_uniform(random, 0.005, 0.1)) + 0.01
        return sound

    def _babble(self, random: Random, length: int) -> Signal:
        """A crowd at a distance. One close talker would be speech, which is kept."""
        talkers = [self._speech.cut(random, length) * gain(random.normal(0, 3)) for _ in range(random.integers(4, 16))]
        response = colour(random, length, 3, random.uniform(-2, 1)) * fft.rfft(room(random, self._rooms), length)
        crowd = with_rms(shaped(np.sum(talkers, axis=0), response))
        return crowd + with_rms(noises.clatter(random, length), log_uniform(random, 0.02, 0.5))

    def _background(self, length: int) -> Signal:
        random = self._random
        total = np.zeros(length, np.float32)
        for layer in range(random.choice([1, 2, 3], p=[0.55, 0.33, 0.12])):
            make = self._noise_kinds[random.choice(len(self._noise_kinds), p=self._noise_shares)]
            sound = with_rms(make(random, length), gain(random.uniform(-25, 0)) if layer else 1)
            total += sound * step(random, length, 30) if self._chance(0.08) else sound
        if self._chance(0.3):
            total += with_rms(noises.rumble(random, length), gain(random.uniform(-10, 15)))
        if self._chance(0.15):
            total *= wander(random, length, log_uniform(random, 0.3, 3), 5)
        return with_rms(total)

    def _intruder(self, length: int, has_voice: bool, has_motor: bool) -> Signal | float:
        """What may be as loud as a voice with an RMS of 1, however quiet the rest is."""
        random = self._random
        if has_motor:
            return with_rms(noises.drone(random, length), gain(-random.uniform(3, 32)))
        if has_voice and self._chance(0.1):
            keys = noises.typing(random, length) if self._chance(0.6) else noises.clatter(random, length, 10)
            return with_rms(keys, gain(-random.uniform(3, 28)))
        if has_voice and self._chance(0.06):
            clicks = (noises.crackle if self._chance(0.6) else noises.clatter)(random, length)
            return np.asarray(clicks * (log_uniform(random, 1, 25) / (np.abs(clicks).max() + 1e-9)))
        if self._chance(0.08):  # or whatever breaks a silence is taken for a word
            sudden = noises.shatter if self._chance(0.65) else noises.creak
            return with_rms(sudden(random, length), gain(-random.uniform(0, 20)))
        return 0.0

    def _noise_at_level(self, length: int, has_voice: bool, has_motor: bool) -> Signal:
        """For a voice with an RMS of 1."""
        random = self._random
        # A bare tone is otherwise too rare for the network to tell it from a held vowel.
        is_tone = not has_voice and self._chance(0.3)
        noise = with_rms(noises.tones(random, length)) if is_tone else self._background(length)
        if self._chance(0.06):  # a splice between two takes
            cut = random.integers(length)
            noise[cut:] = self._background(length)[cut:] * gain(random.normal(0, 8))
        if self._chance(0.6):  # the level is then that of what lies over the voice, and not of rumble
            noise *= 0.85 / max(rms(lfilter([1, -1], [1, -0.9], noise)), 0.15)
        intruder = self._intruder(length, has_voice, has_motor)
        shares = [0.05, 0.25, 0.55, 0.15] if np.any(intruder) else [0.25, 0.54, 0.14, 0.07]
        lowest, highest = [(-7, 5), (0, 20), (20, 45), (45, 90)][random.choice(4, p=shares)]
        return np.asarray(noise * gain(-random.uniform(lowest, highest)) + intruder)

    def _talker(self, length: int) -> Signal:
        speed_spread = self._random.choice([0, 0.08, 0.22], p=[0.3, 0.63, 0.07])
        return np.asarray(fft.irfft(self._spectrum(self._speech, length, speed_spread), length))

    def _paused(self, voice: Signal, rate: int = RATE) -> Signal:
        """It may get a pause, most often before the first word."""
        if not self._chance(0.45):
            return voice
        start = 0 if self._chance(0.5) else int(self._random.integers(len(voice)))
        return with_pause(self._random, voice, start, int(log_uniform(self._random, 0.1, 0.7) * len(voice)), rate)

    def _voice(self, length: int, response: Signal | None, wait: int, is_listening: bool) -> Signal:
        """[2, length]: with its room, and without. It is silent for about the first `wait` samples."""
        random = self._random
        voice = self._talker(length)
        # A steady tone that is there from a recording's first moment is far more often a motor.
        if opens_on_held_note(voice) and self._chance(0.96):
            place = int(random.uniform(0.03, 0.3) * length)
            voice = taking_turns(self._talker(length) * self._chance(0.6), np.roll(voice, place), place)
        elif self._chance(0.3):  # or the network would take whatever is unlike the first voice for noise
            other = self._talker(length) * gain(random.normal(0, 4))
            voice = taking_turns(voice, other, int(random.integers(length)))
        if self._chance(0.03):
            voice = whisper(random, voice)
        if self._chance(0.2):
            voice *= wander(random, length, 0.7, 6)
        if wait:
            voice = with_pause(random, voice, 0, wait)
        else:
            voice = remarks(random, voice) if is_listening else self._paused(voice)
        spectrum = fft.rfft(voice) * colour(random, length, random.uniform(0, 4.5), random.normal(0, 0.7))
        # Some clean recordings hold rumble below the voice, which would teach the network to keep it.
        spectrum *= 1 - low_pass(length, 45, 40)
        spectrum *= 1 if self._chance(0.5) else -1  # voices are lopsided, and microphones are wired either way
        if response is not None:
            spectrum = spectrum * fft.rfft([response, without_room(response)], length)
        voices = np.broadcast_to(fft.irfft(spectrum, length), (2, length))
        # A stretch that is nearly all pause must not be raised to the level of speech.
        return np.asarray(voices * np.float32(min(rms(voice) / QUIETEST_VOICE_RMS, 1) / (rms(voices[0]) + 1e-9)))

    def _example(self, length: int) -> Signal:
        random = self._random
        has_voice, in_room = not self._chance(self._voiceless_share), self._chance(0.33)
        response = room(random, self._rooms) if in_room else None
        has_motor = self._chance(0.14)
        wait = int(random.uniform(0.4, 0.9) * length) if has_motor and self._chance(0.5) else 0
        is_listening = not wait and self._chance(0.22)
        voices = self._voice(length, response, wait, is_listening) if has_voice else np.zeros((2, length), np.float32)
        noise = self._noise_at_level(length, has_voice, has_motor)
        if response is not None and self._chance(0.5):  # the noise is in the talker's room
            noise = with_rms(shaped(noise, fft.rfft(response, length)), rms(noise))

        band = channels.narrow_band(random, length) if self._chance(0.25) else None
        if not in_room and self._chance(0.05):
            band = channels.radio_band(random, length)
            voices[:] = channels.over_radio(random, voices[0], band)
            if self._chance(0.5):  # the receiver's hiss
                noise = with_rms(noises.steady(random, length, tilt_db=0), rms(noise))
        elif not in_room and self._chance(0.03):
            voices[:], noise = channels.coded(random, [voices[0], noise])
        elif not in_room and self._chance(0.06):  # a shout into a microphone that is turned up too far
            voices[:] = with_rms(voices[0] * channels.overload(random, voices[0], least_db=18), rms(voices[0]))
            noise *= gain(-random.uniform(0, 30))

        example = np.concatenate([voices[:1] + noise, voices * unburied(voices[0], noise)])
        if band is not None:
            example = fft.irfft(fft.rfft(example) * band, length)
        if self._chance(0.1):
            example *= (channels.overload if self._chance(0.5) else channels.limiter)(random, example[0])
        if self._chance(0.03):
            example *= channels.gate(random, example[0], gain(-random.uniform(15, 70)))
        elif voices.any() and self._chance(0.5 if is_listening else 0.1):
            example *= channels.silenced_pauses(random, voices[1])
        emphasis = np.ones(length, np.float32)
        if self._chance(0.14):  # a fader, or an edit between two takes
            example *= (fader := step(random, length, 36))
            emphasis = _evening(fader)
        if self._chance(0.02):  # unmuting
            example[:, : random.integers(length // 2)] = 0
        return np.vstack([example * (MIXTURE_RMS / (rms(example[0] * emphasis) + 1e-9)), emphasis], dtype=np.float32)
