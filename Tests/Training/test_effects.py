import numpy as np
import pytest
from lull_training.audio import RATE
from lull_training.effects import colour, envelope, frequencies, shifted, warped
from scipy import fft


def tone(hertz, seconds=1):
    return np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE).astype(np.float32)


def loudest_hertz(signal):
    return frequencies(len(signal))[np.abs(fft.rfft(signal)).argmax()]


@pytest.mark.parametrize("hertz", [-300, 0, 450])
def test_a_shift_moves_a_tone_by_its_hertz(hertz):
    spectrum = fft.rfft(tone(1000))
    result = shifted(spectrum, hertz)
    assert len(result) == len(spectrum)
    assert loudest_hertz(fft.irfft(result)) == pytest.approx(1000 + hertz)


@pytest.mark.parametrize("hertz", [-300, 450])
def test_a_shift_leaves_no_empty_band(hertz):
    assert np.all(shifted(np.ones(RATE // 2 + 1, np.complex64), hertz) == 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_warp_bends_a_pitch_but_keeps_its_level(seed):
    result = warped(np.random.default_rng(seed), tone(1000, seconds=8))
    pitches = [loudest_hertz(piece) for piece in np.split(result, 32)]
    assert np.ptp(pitches) > 8
    assert min(pitches) > 400
    assert max(pitches) < 2500
    assert result.std() == pytest.approx(0.5**0.5, rel=0.1)


def test_an_envelope_follows_the_level_and_not_the_wave():
    loud, quiet = np.split(envelope(np.concatenate([tone(500), 0.1 * tone(500)]), 0.02), 2)
    assert loud[400:-400] == pytest.approx(2 / np.pi, rel=0.02)
    assert quiet[400:-400] == pytest.approx(0.2 / np.pi, rel=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_a_detailed_colour_has_more_peaks(seed):
    def peaks(detail):
        slopes = np.diff(colour(np.random.default_rng(seed), RATE, 4, detail=detail))
        return np.count_nonzero((slopes[:-1] > 0) & (slopes[1:] < 0))

    assert peaks(6) > peaks(1) + 2
