"""A model's card, and the inputs that it describes. The engine's InputFeed computes the same."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from scipy.signal import lfilter
from torch import Tensor
from torch.nn.functional import pad

from ..audio import RATE

QUIETEST_LEVEL = 1e-5
BAND_RANGE = 1e6


@dataclass(frozen=True)
class BandLevels:
    window: int
    average_seconds: float
    centres: list[float]

    def measure(self, audio: Tensor) -> Tensor:
        """[batch, samples] to one value a band for each hop, laid end to end in the same shape."""
        hop = len(self.centres)
        decay = 1 - hop / (self.average_seconds * RATE)
        hop_rms = audio.reshape(len(audio), -1, hop).square().mean(-1).sqrt().cpu().numpy()
        average = lfilter([1], [1, -decay], hop_rms) / lfilter([1], [1, -decay], np.ones(hop_rms.shape[1]))
        level = torch.tensor(average + QUIETEST_LEVEL).to(audio)[..., None]

        window = torch.hann_window(self.window).to(audio) / (0.375 * self.window) ** 0.5
        spectra = torch.fft.rfft(pad(audio, (self.window - hop, 0)).unfold(1, self.window, hop) * window)
        bin_hertz = np.fft.rfftfreq(self.window, 1 / RATE)
        triangles = np.array([np.interp(bin_hertz, self.centres, peak) for peak in np.eye(hop)])
        means = torch.tensor(triangles / np.maximum(triangles.sum(1, keepdims=True), 1e-30)).to(audio)
        power = torch.view_as_real(spectra).flatten(2).square_() @ means.repeat_interleave(2, dim=1).T
        return (level * (1 + BAND_RANGE * power / level.square()).log10()).flatten(1)


@dataclass(frozen=True)
class Card:
    input_delays: list[int]
    output_delay: int
    band_levels: BandLevels | None = None

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Card":
        levels = fields.get("band_levels")
        if levels:
            levels = BandLevels(levels["window"], levels["average_seconds"], levels["centres"])
        return cls(fields["input_delays"], fields["output_delay"], levels)

    def fields(self, name: str, graph: str, weights: str) -> dict[str, Any]:
        fields = {"format_version": 2 if self.band_levels else 1, "name": name, "graph": graph, "weights": weights}
        given = {key: value for key, value in asdict(self).items() if value is not None}
        return fields | {"sample_rate": RATE} | given

    def inputs(self, audio: Tensor) -> Tensor:
        """[batch, samples] to the network's [batch, inputs, samples]."""
        rows = [pad(audio, (delay, 0))[:, : audio.shape[1]] for delay in self.input_delays]
        return torch.stack([*rows, self.band_levels.measure(audio)] if self.band_levels else rows, dim=1)
