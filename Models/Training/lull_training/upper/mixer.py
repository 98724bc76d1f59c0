"""Makes noisy voices at 48 kHz.

The shared effects and noises take every signal to be at 16 kHz. Here they come out three times as high and as quick,
which fills the band that matters.
"""

import numpy as np
from scipy import fft

from .. import channels, noises
from ..audio import FULL_RATE, RATE, Signal, gain, rms, with_rms
from ..effects import colour, low_pass, step
from ..mixer import MIXTURE_RMS, QUIETEST_VOICE_RMS, Mixer, unburied
from ..rooms import made_up_room, without_room

SCALE = FULL_RATE // RATE
# Where lower sample rates and codecs end, in hertz.
BAND_EDGES = (11025, 12000, 15000, 16000, 16000, 19000, 20000, 22050, 22050, 22050)


class UpperMixer(Mixer):
    def _example(self, length: int) -> Signal:
        random = self._random
        talker = self._paused(self._talker(length), FULL_RATE) * (not self._chance(self._voiceless_share))
        spectrum = fft.rfft(talker) * colour(random, length, random.uniform(0, 4), random.normal(0.5, 1))
        if self._chance(0.25):
            response = made_up_room(random, FULL_RATE)
            spectrum = spectrum * fft.rfft([response, without_room(response, FULL_RATE)], length)
        voices = np.broadcast_to(fft.irfft(spectrum, length), (2, length))
        voices = voices * np.float32(min(rms(talker) / QUIETEST_VOICE_RMS, 1) / (rms(voices[0]) + 1e-9))

        noise = self._upper_noise(length)
        example = np.concatenate([voices[:1] + noise, voices * unburied(voices[0], noise, FULL_RATE)])
        if self._chance(0.45):
            example = fft.irfft(fft.rfft(example) * low_pass(length, random.choice(BAND_EDGES) / SCALE, 100), length)
        if self._chance(0.04):
            example *= channels.overload(random, example[0])
        if voices.any() and self._chance(0.05):
            example *= channels.silenced_pauses(random, voices[1])
        if self._chance(0.06):
            example *= step(random, length, 24)
        example *= MIXTURE_RMS / (rms(example[0]) + 1e-9)
        return np.vstack([example, np.ones(length)], dtype=np.float32)

    def _upper_noise(self, length: int) -> Signal:
        """Most recorded noise is faint up here, so hiss, whines and clicks are added to it."""
        random = self._random
        lowest, highest = [(0, 20), (20, 45), (70, 100)][random.choice(3, p=[0.57, 0.21, 0.22])]
        noise = self._background(length) * gain(-random.uniform(lowest, highest))
        if self._chance(0.25):
            noise += with_rms(noises.steady(random, length, random.uniform(-3, 1)), gain(-random.uniform(8, 35)))
        for _ in range(random.integers(1, 4) * self._chance(0.1)):
            turns = np.arange(length) * (random.uniform(7500, 21000) / FULL_RATE)
            noise += gain(-random.uniform(12, 45)) * np.sin(2 * np.pi * (turns % 1), dtype=np.float32)
        if self._chance(0.14):
            clicks = (noises.clatter, noises.crackle, noises.typing)[random.integers(3)](random, length)
            noise += with_rms(clicks, gain(-random.uniform(5, 32)))
        return noise
