"""Random filters and changes of voice."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import uniform_filter1d

from .audio import RATE, Signal, gain, rms, with_rms

Random = np.random.Generator


def frequencies(length: int) -> Signal:
    return np.arange(length // 2 + 1, dtype=np.float32) * np.float32(RATE / length)


def shaped(signal: Signal, response: Signal) -> Signal:
    """Filters by multiplying spectra. What wraps round from the end does no harm here."""
    return np.asarray(fft.irfft(fft.rfft(signal) * response, len(signal)))


def log_uniform(random: Random, lowest: float, highest: float) -> float:
    return float(np.exp(random.uniform(np.log(lowest), np.log(highest))))


def colour(random: Random, length: int, spread_db: float, tilt_db: float = 0, detail: int = 1) -> Signal:
    """A random response. `tilt_db` is its slope, an octave, and more `detail` gives it narrower peaks."""
    octaves = np.linspace(-5, 3, detail * random.integers(4, 12))
    levels = random.normal(0, spread_db, len(octaves)) + tilt_db * octaves
    return np.interp(frequencies(length), 1000 * 2**octaves, 10 ** (levels / 20)).astype(np.float32)


def low_pass(length: int, hertz: float, width: float) -> Signal:
    """Half of the amplitude at `hertz`, and none from `hertz + width / 2` on."""
    position = np.clip((frequencies(length) - np.float32(hertz)) / np.float32(width), -0.5, 0.5)
    return np.asarray(0.5 - 0.5 * np.sin(np.float32(np.pi) * position), np.float32)


def filled(spectrum: NDArray[np.complex64], hertz: float) -> NDArray[np.complex64]:
    """Fills the spectrum from `hertz` up with a copy of what is just below, as sound at a higher rate would."""
    edge, fade = int(len(spectrum) * hertz / (RATE / 2)), len(spectrum) // 100
    missing = len(spectrum) - edge + fade
    if fade < missing <= edge - fade:
        share = np.minimum(np.arange(missing, dtype=np.float32) / max(fade, 1), 1)
        spectrum[-missing:] = (1 - share) ** 0.5 * spectrum[-missing:] + share**0.5 * spectrum[-2 * missing : -missing]
    return spectrum


def shifted(spectrum: NDArray[np.complex64], hertz: float) -> NDArray[np.complex64]:
    """Moves every frequency by the same amount, and mirrors the spectrum into the gap that this leaves."""
    bins = round(len(spectrum) * hertz / (RATE / 2))
    padded = np.pad(spectrum, abs(bins), mode="reflect")
    return padded[abs(bins) - bins :][: len(spectrum)]


def warped(random: Random, signal: Signal) -> Signal:
    """Plays it at a speed that drifts, which bends its pitches and its rhythm."""
    places = np.cumsum(wander(random, len(signal), log_uniform(random, 0.2, 4), random.uniform(0.3, 2)), dtype=float)
    return np.asarray(np.interp(places % len(signal), np.arange(len(signal)), signal), np.float32)


def envelope(signal: Signal, seconds: float) -> Signal:
    return np.asarray(uniform_filter1d(np.abs(signal), int(seconds * RATE)))


def ramp(length: int, start: int, samples: float) -> Signal:
    """0 until `start`, and 1 from `samples` later."""
    return np.asarray(np.clip((np.arange(length, dtype=np.float32) - start) / samples, 0, 1))


def step(random: Random, length: int, largest_db: float) -> Signal:
    """A gain that jumps once, up or down."""
    after = ramp(length, int(random.integers(length)), 32)
    return np.asarray(1 - (1 - gain(-random.uniform(6, largest_db))) * (after if random.random() < 0.5 else 1 - after))


def wander(random: Random, length: int, hertz: float, spread_db: float) -> Signal:
    """A gain that drifts at random."""
    points = 10 ** (random.normal(0, spread_db, int(length / RATE * hertz) + 2) / 20)
    return np.interp(np.linspace(0, len(points) - 1, length), np.arange(len(points)), points).astype(np.float32)


def _frames(signal: Signal, size: int) -> Signal:
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size).astype(np.float32)
    return np.lib.stride_tricks.sliding_window_view(np.pad(signal, (0, size)), size)[:: size // 2] * window


def whisper(random: Random, speech: Signal) -> Signal:
    """Noise shaped by the voice's formants, without its pitch and its lowest octaves."""
    size, kept_quefrencies = 320, 28
    cepstra = fft.irfft(np.log(np.abs(fft.rfft(_frames(speech, size))) + 1e-4))
    cepstra[:, kept_quefrencies : 1 - kept_quefrencies] = 0
    formants = np.exp(fft.rfft(cepstra).real) * (1 - low_pass(size, random.uniform(400, 700), 800))
    breath = fft.irfft(formants * fft.rfft(random.standard_normal((len(formants), size), np.float32)))
    breath *= _frames(np.ones(size, np.float32), size)[0]
    joined = breath[:, : size // 2].copy()
    joined[1:] += breath[:-1, size // 2 :]
    return with_rms(joined.ravel()[: len(speech)], rms(speech))
