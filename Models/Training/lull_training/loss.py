"""What training minimises. It expects mixtures at the mixer's level."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from .disturbance import Disturbance
from .mixer import MIXTURE_RMS

WINDOW = 512
COMPRESSION = 0.3
PHASE_SHARE = 0.3
LOST_SPEECH_WEIGHT = 0.6
LOST_ONSET_WEIGHT = 30.0
DISTURBANCE_WEIGHT = 0.16
SNR_WEIGHT = 0.012
PAUSE_WEIGHT = 0.005
VEIL_WEIGHT = 0.008


class Terms(NamedTuple):
    """One of each for every row."""

    total: Tensor
    snr_db: Tensor


class Spectrum:
    """[batch, frame, bin], with magnitudes compressed as loudness is."""

    def __init__(self, audio: Tensor, window: int = WINDOW, first_bin: int = 0) -> None:
        frames = pad(audio, (window // 2, window // 2)).unfold(1, window, window // 2)
        self.bins = torch.fft.rfft(frames * (torch.hann_window(window).to(audio) / MIXTURE_RMS))[..., first_bin:]
        real, imaginary = torch.view_as_real(self.bins).movedim(-1, 0).contiguous()
        self.power = real.square() + imaginary.square() + 1e-6
        scale = (self.power.log() * ((COMPRESSION - 1) / 2)).exp()
        self.magnitude, self.real, self.imaginary = self.power.sqrt() * scale, real * scale, imaginary * scale


class Loss(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self._disturbance = Disturbance(WINDOW)

    def forward(self, output: Tensor, clean: Tensor) -> Terms:
        got, wanted = Spectrum(output), Spectrum(clean)
        lost = wanted.magnitude - got.magnitude
        with_phase = (got.real - wanted.real).square() + (got.imaginary - wanted.imaginary).square()
        spectral = (1 - PHASE_SHARE) * lost.square() + PHASE_SHARE * with_phase
        spectral = (spectral + _lost_speech_weights(wanted.power) * lost.relu().square()).mean((1, 2))

        floor = 3e-4 * MIXTURE_RMS**2  # an error 35 dB under the mixture is as good as none
        snr_db = 10 * ((clean.square().mean(1) + floor) / ((output - clean).square().mean(1) + floor)).log10()

        disturbance = self._disturbance(got.power, wanted.power)
        total = spectral - SNR_WEIGHT * snr_db + DISTURBANCE_WEIGHT * disturbance
        total = total + PAUSE_WEIGHT * _left_in_pauses_db(got.power, wanted.power)
        return Terms(total + VEIL_WEIGHT * _veil_db(got.power, wanted.power), snr_db)


def _lost_speech_weights(power: Tensor) -> Tensor:
    """The faint t, p or s that opens a word after a pause is the first thing that a denoiser loses."""
    energy = power.sum(2)
    pause_frames, onset_frames = 10, 4
    earlier = pad(energy, (pause_frames + onset_frames - 1, -onset_frames), value=float("inf"))
    before = earlier.unfold(1, pause_frames, 1).amax(2)
    pause = 1e-3 * energy.mean(1, keepdim=True)
    is_onset = (before < pause) & (energy > pause) & (energy > 10 * before)
    return (LOST_SPEECH_WEIGHT + LOST_ONSET_WEIGHT * is_onset)[..., None]


def _left_in_pauses_db(got_power: Tensor, wanted_power: Tensor) -> Tensor:
    """Faint noise costs the other terms next to nothing, but in a pause there is no voice to hide it."""
    enough = 3e-7 * 3 / 8 * WINDOW  # 65 dB under the mixture, through a Hann window
    tail_frames = 10
    lately = pad(wanted_power.mean(2), (tail_frames, 0)).unfold(1, tail_frames + 1, 1).amax(2)
    return ((lately < 0.3 * enough) * 10 * (1 + got_power.mean(2) / enough).log10()).mean(1)


def _veil_db(got_power: Tensor, wanted_power: Tensor) -> Tensor:
    """Noise that stays under and between the words: decibels over the target, in 32 even bands."""
    enough = 1e-5 * 3 / 8 * WINDOW  # 50 dB under the mixture
    got, wanted = (torch.unflatten(power[..., 1:], 2, (32, -1)).mean(3) for power in (got_power, wanted_power))
    return (10 * ((got + enough) / (wanted + enough)).log10()).relu().mean((1, 2))
