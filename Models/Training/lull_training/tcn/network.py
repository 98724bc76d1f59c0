"""aid-8 for training. It starts from zero states as the graph does, so the two agree from the first sample."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, linear, pad

from ..model import Group, Model
from .block_tail import EPSILON, NEWEST_TAP, OLDEST_TAP, block_tail
from .card import Card
from .export import export_model
from .int8_product import rough_linear
from .masking import masked
from .weights import BlockWeights, Weights

MASK_STRIDE = 4


def _delayed(rows: Tensor, hops: int) -> Tensor:
    return pad(rows, (0, 0, hops, -hops)) if hops else rows


class Block(nn.Module):
    def __init__(self, weights: BlockWeights) -> None:
        super().__init__()
        self.mix = nn.Parameter(weights.mix.clone())
        self.vectors = nn.Parameter(weights.vectors.clone())
        self.slopes = nn.Parameter(weights.slopes.clone())
        self.dilation, self.skip_delay = weights.dilation, weights.skip_delay
        self.has_past_taps = bool(weights.vectors[OLDEST_TAP:NEWEST_TAP].any())

    def input_stride(self, output_stride: int) -> int:
        """The hops between the inputs that every `output_stride`-th output depends on."""
        return math.gcd(output_stride, self.dilation if self.has_past_taps else 0, self.skip_delay)

    def forward(self, rows: Tensor, input_stride: int, output_stride: int, basis: Tensor | None = None) -> Tensor:
        """`basis` is a matrix still to be applied to `rows`, which costs less folded into the block's own."""
        stride = output_stride // input_stride
        skip = _delayed(rows, self.skip_delay // input_stride)
        skip = skip if stride == 1 else skip[:, ::stride]
        mixed = rough_linear(rows, self.mix if basis is None else self.mix @ basis)
        skip = skip if basis is None else rough_linear(skip, basis)
        return block_tail(mixed, skip, self.vectors, self.slopes, self.dilation // input_stride, stride)


class Network(Model):
    removes_rooms = False
    learns_row_by_row = False
    # Short segments teach the start from a fresh state, and long ones the full 3.8 s of history.
    segment_seconds = (3, 4, 3, 6)
    weight_decay = 0.05

    channel_gains: Tensor
    carries_audio: Tensor

    def __init__(self, card: Card, weights: Weights) -> None:
        super().__init__()
        self.card = card
        self.hop = weights.decoder.shape[1] // 2
        # Filters are learnt at unit length, so that one learning rate suits them all.
        gains = weights.encoder.flatten(1).norm(dim=1).clamp(min=1e-6)
        self.register_buffer("channel_gains", gains)
        self.register_buffer("carries_audio", weights.encoder[:, : len(card.input_delays)].flatten(1).any(dim=1))
        self.encoder = nn.Parameter(weights.encoder / gains[:, None, None])
        self.decoder = nn.Parameter(weights.decoder * gains[:, None])
        self.front_norm = nn.Parameter(weights.front_norm.clone())
        self.bottleneck = nn.Parameter(weights.bottleneck.clone())
        self.mask_taps = nn.Parameter(weights.mask_taps.clone())
        self.blocks = [Block(block) for block in weights.blocks]
        self.block_modules = nn.ModuleList(self.blocks)

    def weights(self) -> Weights:
        blocks = [BlockWeights(b.mix, b.vectors, b.slopes, b.dilation, b.skip_delay) for b in self.blocks]
        encoder, decoder = self.encoder * self.channel_gains[:, None, None], self.decoder / self.channel_gains[:, None]
        return Weights(encoder, self.front_norm, self.bottleneck, blocks, self.mask_taps, decoder)

    def forward(self, audio: Tensor, mask_stride: int = 1) -> Tensor:
        """Cleans [batch, samples], aligned. With a `mask_stride`, masks in between are interpolated."""
        weights = self.weights()
        look_ahead = sum(block.skip_delay for block in self.blocks)
        delay = self.hop + self.card.output_delay
        # Hops of output; then the masks that they need, and one more to interpolate towards.
        hops = math.ceil((audio.shape[1] + delay) / self.hop)
        mask_hops = math.ceil((hops + look_ahead) / mask_stride) * mask_stride + 1

        inputs = self.card.inputs(pad(audio, (0, mask_hops * self.hop - audio.shape[1])))
        windows = pad(inputs, (self.hop, 0)).unfold(2, 2 * self.hop, self.hop).transpose(1, 2).flatten(2)
        encoded = linear(windows, weights.encoder.flatten(1)).relu_()

        masks = self._masks(encoded, mask_stride)
        frames = masked(encoded, masks, hops, mask_stride, look_ahead) @ weights.decoder
        output = frames[..., : self.hop] + _delayed(frames[..., self.hop :], 1)
        return output.flatten(1)[:, delay : delay + audio.shape[1]]

    def _masks(self, encoded: Tensor, mask_stride: int) -> Tensor:
        strides = [mask_stride]
        for block in reversed(self.blocks):
            strides.insert(0, block.input_stride(strides[0]))

        channels = encoded.shape[2]
        rows = encoded if strides[0] == 1 else encoded[:, :: strides[0]]
        rows = layer_norm(rows, (channels,), self.front_norm[0], self.front_norm[1], EPSILON)
        for index, block in enumerate(self.blocks):
            rows = block(rows, strides[index], strides[index + 1], None if index else self.bottleneck)

        margin = channels - 1 - len(self.mask_taps) // 2
        across_channels = pad(self.mask_taps, (margin, margin)).unfold(0, channels, 1).flip(0)
        return torch.sigmoid(linear(rows, across_channels))

    def description(self) -> dict[str, Any]:
        return asdict(self.card)

    def estimates(self, noisy: Tensor, dry_rows: Tensor) -> Tensor:
        return self.forward(noisy, MASK_STRIDE)

    def matrices(self) -> list[Group]:
        return [Group([self.bottleneck, *(block.mix for block in self.blocks)], 1)]

    def vectors(self) -> list[Group]:
        norms = [self.front_norm, *(p for block in self.blocks for p in (block.vectors, block.slopes))]
        return [Group([*norms], 0.4), Group([self.mask_taps], 0.04), Group([self.encoder, self.decoder], 0.03)]

    def export(self, folder: Path, name: str) -> Path:
        return export_model(self.card, self.weights(), folder, name)

    def begin_part(self, is_last: bool) -> None:
        """The filterbank's gradient is dear and changes it little, so one part is enough."""
        self.encoder.requires_grad_(is_last)
        self.decoder.requires_grad_(is_last)

    def drop_fixed_gradients(self) -> None:
        """Keeps the band levels out of the audio, and zero the past taps that economy mode needs to be zero."""
        assert self.encoder.grad is not None and self.decoder.grad is not None
        self.encoder.grad[:, len(self.card.input_delays) :] = 0
        self.encoder.grad[~self.carries_audio] = 0
        self.decoder.grad[~self.carries_audio] = 0
        for block in self.blocks:
            if not block.has_past_taps and block.vectors.grad is not None:
                block.vectors.grad[OLDEST_TAP:NEWEST_TAP] = 0
