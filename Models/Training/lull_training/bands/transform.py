"""The short-time transform. Analysis sees 32 ms; synthesis covers only the last `window` samples, the delay."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

SIZE = 512


def _rise(length: int) -> Tensor:
    return torch.sin(math.pi / 2 * (torch.arange(length, dtype=torch.float64) + 0.5) / length)


class Transform(nn.Module):
    analysis: Tensor
    synthesis: Tensor

    def __init__(self, hop: int, window: int) -> None:
        super().__init__()
        self.hop, self.window = hop, window
        analysis = torch.cat([_rise(SIZE - window // 2), _rise(window // 2).flip(0)])
        overlap = _rise(window - hop).square()
        both = torch.cat([overlap, torch.ones(2 * hop - window), overlap.flip(0)])
        self.register_buffer("analysis", analysis.float(), persistent=False)
        self.register_buffer("synthesis", (both / analysis[-window:]).float(), persistent=False)

    def spectra(self, audio: Tensor) -> Tensor:
        """[row, sample] to [row, frame, bin]. Each frame loses its mean, so that an offset hides no quiet voice."""
        frames = pad(audio, (SIZE - self.hop, self.hop + -audio.shape[1] % self.hop)).unfold(1, SIZE, self.hop)
        frames = frames * self.analysis
        means = frames @ (self.analysis / self.analysis.square().sum())
        spectra: Tensor = torch.fft.rfft(frames.addcmul_(means[..., None], self.analysis, value=-1))
        return spectra

    def audio(self, spectra: Tensor, length: int) -> Tensor:
        """Aligned with what `spectra` was given."""
        frames: Tensor = torch.fft.irfft(spectra, SIZE)[..., -self.window :] * self.synthesis
        older, newer = pad(frames, (2 * self.hop - self.window, 0)).chunk(2, dim=2)
        return (newer[:, :-1] + older[:, 1:]).flatten(1)[:, :length]
