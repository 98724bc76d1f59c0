"""The band network: one small stack of layers, shared by every band of a short-time spectrum."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from ..model import Group, Model
from .features import POSITIONS, Features
from .mixing import across_bands, normalised, over_time, plain_over_time
from .transform import Transform
from .weights import Card, Tensors, by_distance, envelopes, export_model

LARGEST_GAIN = 1.1


class _Part(nn.Module):
    """The tensors whose names start with `prefix`, as parameters."""

    def __init__(self, tensors: Tensors, prefix: str) -> None:
        super().__init__()
        self.prefix = prefix
        own = {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
        self.own = nn.ParameterDict({name: nn.Parameter(own[name].clone()) for name in sorted(own)})

    def tensors(self) -> Tensors:
        return dict(self.own.items())


class _Encoder(_Part):
    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        encoded = silu((features @ self.own["first"]).add_(self.own["place"]))
        return encoded, encoded @ self.own["second"]


class _Time(_Part):
    def forward(self, x: Tensor) -> Tensor:
        return over_time(x, **self.tensors())


class _Bands(_Part):
    """Beside the free matrices it learns taps that depend on distance alone, which every band helps to train."""

    envelopes: Tensor

    def __init__(self, tensors: Tensors, prefix: str) -> None:
        super().__init__(tensors, prefix)
        self.register_buffer("envelopes", envelopes(*self.own["mix"].shape[:2]), persistent=False)
        self.taps = nn.Parameter(torch.zeros_like(self.envelopes))

    def tensors(self) -> Tensors:
        return super().tensors() | {"mix": self.own["mix"] + by_distance(self.taps * self.envelopes)}

    def forward(self, x: Tensor) -> Tensor:
        return across_bands(x, **self.tensors())


class _Whole(_Part):
    """A wide layer over time that sees every band at once."""

    def forward(self, x: Tensor) -> Tensor:
        own = self.own
        y = silu((x @ own["squeeze"]).flatten(2) @ own["gather"])[:, :, None]
        y = normalised(plain_over_time(y, own["up"], own["bias"], own["down"])) @ own["scatter"]
        return torch.addmm(x.flatten(0, 2), y.view(-1, len(own["expand"])), own["expand"]).view_as(x)


class _Decoder(_Part):
    """The second set is learnt as its difference from the first, so that it shares all that the first learns."""

    def __init__(self, tensors: Tensors, prefix: str) -> None:
        super().__init__(tensors, prefix)
        for parameter in self.own.values():
            kept, dry = parameter.data.chunk(2, dim=1)
            dry -= kept

    def tensors(self) -> Tensors:
        return {name: own.view(len(own), 2, -1).cumsum(1).flatten(1) for name, own in self.own.items()}

    def forward(self, x: Tensor, encoded: Tensor) -> Tensor:
        """[set, row, frame, position]"""
        tensors = self.tensors()
        gains = LARGEST_GAIN * (x @ tensors["last"] + encoded @ tensors["direct"] + tensors["bias"]).sigmoid()
        return gains.view(*x.shape[:3], 2, -1).movedim(3, 0).flatten(3)


class Network(Model):
    removes_rooms = True
    learns_row_by_row = True
    # Short segments give a batch more voices and noises; long ones teach the states to last.
    segment_seconds = (3, 4, 6, 3, 12, 4, 3, 6, 4, 3, 24)
    weight_decay = 0.02

    def __init__(self, card: Card, tensors: Tensors) -> None:
        super().__init__()
        self.card = card
        self.transform = Transform(card.hop, card.window)
        self.features = Features(card.hop, POSITIONS // len(tensors["encoder.place"]))
        kinds = {"bands": _Bands, "time": _Time, "whole": _Whole}
        self.encoder = _Encoder(tensors, "encoder.")
        self.stack = nn.Sequential(*(kinds[kind](tensors, f"stack.{i}.") for i, kind in enumerate(card.stack)))
        self.decoder = _Decoder(tensors, "decoder.")

    def tensors(self) -> Tensors:
        parts = [module for module in self.modules() if isinstance(module, _Part)]
        return {part.prefix + name: tensor for part in parts for name, tensor in part.tensors().items()}

    def forward(self, audio: Tensor, dry_rows: Tensor | slice = slice(None)) -> Tensor:
        """Cleans [row, sample], aligned: every row with its room kept, and then `dry_rows` without it."""
        spectra = self.transform.spectra(audio)
        encoded, x = self.encoder(self.features(spectra))
        kept, dry = self.decoder(self.stack(x), encoded)
        gains = self.features.for_bins(torch.cat([kept, dry[dry_rows]]))
        return self.transform.audio(torch.cat([spectra, spectra[dry_rows]]) * gains, audio.shape[1])

    def description(self) -> dict[str, Any]:
        return asdict(self.card)

    def estimates(self, noisy: Tensor, dry_rows: Tensor) -> Tensor:
        return self.forward(noisy, dry_rows)

    def matrices(self) -> list[Group]:
        inner = self._named("first", "second", "up", "down", "squeeze", "gather", "scatter", "expand")
        return [Group(inner, 1), Group(self._named("last", "direct"), 0.3)]

    def vectors(self) -> list[Group]:
        bands = len(self.encoder.own["place"])
        return [
            Group(self._named("place", "taps"), 2),
            Group(self._named("bias"), 1),
            Group(self._named("mix"), 2 / bands),
        ]

    def export(self, folder: Path, name: str) -> Path:
        return export_model(self.card, self.tensors(), folder, name)

    def _named(self, *names: str) -> list[Tensor]:
        return [parameter for name, parameter in self.named_parameters() if name.rpartition(".")[2] in names]
