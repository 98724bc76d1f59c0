"""What a microphone, a radio or a call does to a sound. A voice that has been through them is still a voice."""

import io

import numpy as np
import soundfile
import soxr
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from .audio import RATE, Signal, gain, rms, with_rms
from .effects import Random, frequencies, log_uniform, low_pass, shaped

# Container, coding, rate.
CODECS = [
    ("OGG", "OPUS", 16000),
    ("OGG", "OPUS", 8000),
    ("MP3", "MPEG_LAYER_III", 16000),
    ("WAV", "GSM610", 8000),
    ("WAV", "ULAW", 8000),
    ("WAV", "IMA_ADPCM", 16000),
]


def narrow_band(random: Random, length: int) -> Signal:
    """The response of a resampler, a poor microphone or a telephone."""
    if random.random() < 0.5:
        return low_pass(length, random.uniform(7000, 7800), random.uniform(400, 1700))
    top = low_pass(length, random.choice([3700, random.uniform(3400, 7800)]), 600)
    return top * (1 - low_pass(length, log_uniform(random, 40, 300), 160))


def radio_band(random: Random, length: int) -> Signal:
    hertz, steepness = frequencies(length) + 1, log_uniform(random, 2, 14)
    outside = np.maximum(random.uniform(200, 750) / hertz, hertz / random.uniform(2000, 3800))
    return np.asarray(1 / (1 + np.minimum(outside, 10) ** steepness), np.float32)


def overload(random: Random, signal: Signal, least_db: float = 3) -> Signal:
    """The gain, sample by sample, of hard or soft clipping."""
    driven = np.abs(signal) * (gain(random.uniform(least_db, 38)) / (np.abs(signal).max() + 1e-9)) + 1e-6
    return np.asarray((np.minimum(driven, 1) if random.random() < 0.6 else np.tanh(driven)) / driven)


def limiter(random: Random, signal: Signal) -> Signal:
    """The gain of a limiter or a compressor."""
    size = int(log_uniform(random, 0.004, 0.3) * RATE)
    peaks = uniform_filter1d(maximum_filter1d(np.abs(signal), size), size)
    excess = np.maximum(peaks * (gain(random.uniform(6, 28)) / (peaks.max() + 1e-9)), 1)
    return np.asarray(excess ** -random.uniform(0.6, 1))


def gate(random: Random, signal: Signal, shut: float, thresholds_db: tuple[float, float] = (12, 30)) -> Signal:
    """The gain of a noise gate, which is `shut` where `signal` is quiet. It opens with a sound, and closes late."""
    level = uniform_filter1d(np.abs(signal), RATE // 100)
    is_open = level > level.max() * gain(-random.uniform(*thresholds_db))
    hold = int(log_uniform(random, 0.025, 0.3) * RATE)
    held = maximum_filter1d(is_open.astype(np.float32), 2 * hold + 1, origin=hold)
    opening = uniform_filter1d(held, int(log_uniform(random, 0.002, 0.05) * RATE))
    return np.where(opening > max(shut, 1e-4), opening, np.float32(shut))


def silenced_pauses(random: Random, voice: Signal) -> Signal:
    """The gain with which a call or an editor leaves nothing between the words."""
    return gate(random, voice, 0, thresholds_db=(22, 40))


def over_radio(random: Random, voice: Signal, band: Signal) -> Signal:
    """Overloads the transmitter. The receiver's own `band` is still to come."""
    sent = shaped(voice, band)
    return with_rms(sent * overload(random, sent) if random.random() < 0.7 else sent, rms(voice))


def coded(random: Random, signals: list[Signal]) -> list[Signal]:
    """All by one codec, or the network would learn to find the voice by its coding. It may delay them."""
    container, coding, rate = CODECS[random.integers(len(CODECS))]
    squeeze = None if container == "WAV" else random.uniform(0.88, 0.99)
    results: list[Signal] = []
    for signal in signals:
        file, scale = io.BytesIO(), 0.7 / (float(np.abs(signal).max()) + 1e-9)
        sent = soxr.resample(signal * scale, RATE, rate)
        soundfile.write(file, sent, rate, coding, format=container, compression_level=squeeze)
        file.seek(0)
        received = soxr.resample(soundfile.read(file, len(sent), dtype="float32", fill_value=0)[0], rate, RATE)
        results.append(np.asarray(np.resize(received, len(signal)) / scale, np.float32))
    return results
