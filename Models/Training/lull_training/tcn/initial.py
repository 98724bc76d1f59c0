"""An untrained aid-8 that already passes audio: its encoder is a filterbank, and its decoder the inverse."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import brentq

from ..audio import RATE
from .block_tail import FIRST_GAIN, MIDDLE_TAP, NEWEST_TAP, OLDEST_TAP, SECOND_GAIN
from .card import BandLevels, Card
from .network import MASK_STRIDE
from .weights import BlockWeights, Weights

Array = NDArray[np.float64]

HOP, CHANNELS, BLOCKS, LOOK_AHEAD_BLOCKS, MASK_TAPS = 40, 256, 24, 3, 257
INPUT_DELAYS = [0, 2 * HOP, 4 * HOP]
FILTER_LENGTH = 2 * HOP * len(INPUT_DELAYS)
PHASES = 4  # plus and minus cosine and sine, so that the ReLU loses nothing
AUDIO_CHANNELS = CHANNELS - HOP
# Large beside the norm's epsilon, and in a ratio that gives both kinds of input a say.
AUDIO_GAIN, LEVEL_GAIN = 100, 400


def _band_edges(count: int, narrowest: float, widest: float) -> Array:
    """Bands that widen with frequency, between two limits, and end at half the rate."""

    def edges(growth: float) -> Array:
        result = [0.0]
        for _ in range(count):
            result.append(result[-1] + min(max(growth * result[-1], narrowest), widest))
        return np.array(result)

    return edges(brentq(lambda growth: edges(growth)[-1] - RATE / 2, 0, 1))


def _analysis_filters(edges: Array, output_delay: int) -> Array:
    """A cosine and a sine for each band, under a window that peaks on the samples being decoded."""
    after_peak = HOP + output_delay
    time = np.arange(FILTER_LENGTH) + 0.5 - (FILTER_LENGTH - after_peak)
    span = np.maximum(RATE / np.diff(edges), HOP)[:, None]
    reach = np.minimum(span, np.where(time < 0, FILTER_LENGTH - after_peak, after_peak))
    windows = np.cos(np.pi / 2 * np.clip(time / reach, -1, 1)) ** np.where((time > 0) & (reach < span), 1, 2)
    carriers = np.exp(1j * np.pi * (edges[:-1] + edges[1:])[:, None] / RATE * time)
    filters = windows * carriers / np.linalg.norm(windows, axis=1, keepdims=True)
    return np.stack([filters.real, filters.imag], axis=1).reshape(-1, FILTER_LENGTH)


def _synthesis_filters(analysis: Array, output_delay: int) -> Array:
    """The least-squares way to get one hop of input back from two frames of filter outputs."""
    two_frames = np.concatenate([np.pad(analysis, ((0, 0), (HOP, 0))), np.pad(analysis, ((0, 0), (0, HOP)))])
    wanted = two_frames[:, FILTER_LENGTH - HOP - output_delay :][:, :HOP]
    ridge = 2e-3 * np.eye(len(two_frames))
    return np.concatenate(np.split(np.linalg.solve(two_frames @ two_frames.T + ridge, wanted), 2), axis=1)


def _with_negatives(filters: Array) -> Array:
    return np.stack([filters, -filters], axis=1).reshape(2 * len(filters), -1)


def _block(index: int) -> BlockWeights:
    dilation, looks_ahead = 2 ** (index % 8), index < LOOK_AHEAD_BLOCKS
    vectors = torch.zeros(7, CHANNELS)
    vectors[FIRST_GAIN], vectors[SECOND_GAIN] = 1, 0.2
    if dilation < MASK_STRIDE and not looks_ahead:  # past taps here would tie every mask to every hop
        vectors[NEWEST_TAP] = 1
    else:
        vectors[OLDEST_TAP : NEWEST_TAP + 1] = 0.4 * torch.randn(3, CHANNELS)
        vectors[MIDDLE_TAP if looks_ahead else NEWEST_TAP] += 0.6
    mix = torch.randn(CHANNELS, CHANNELS) / CHANNELS**0.5
    return BlockWeights(mix, vectors, torch.full((2,), 0.2), dilation, dilation if looks_ahead else 0)


def initial_model(output_delay: int = 120) -> tuple[Card, Weights]:
    level_edges = _band_edges(HOP, 62.5, 400)
    centres = [round(float(centre), 2) for centre in (level_edges[:-1] + level_edges[1:]) / 2]
    card = Card(INPUT_DELAYS, output_delay, BandLevels(window=512, average_seconds=1.0, centres=centres))

    bands = AUDIO_CHANNELS // PHASES
    edges = _band_edges(bands, RATE / FILTER_LENGTH, 0.8 * RATE / bands)
    analysis = _analysis_filters(edges, output_delay)
    # Speech falls with frequency; this lifts the high bands to meet the low ones.
    gains = AUDIO_GAIN * np.repeat(np.clip((edges[:-1] + edges[1:]) / 1000, 1, 8) ** 0.9, PHASES)[:, None]

    encoder = np.zeros((CHANNELS, len(INPUT_DELAYS) + 1, 2 * HOP))
    encoder[:AUDIO_CHANNELS, :-1] = (gains * _with_negatives(analysis)).reshape(AUDIO_CHANNELS, -1, 2 * HOP)[:, ::-1]
    encoder[AUDIO_CHANNELS:, -1, HOP:] = LEVEL_GAIN * np.eye(HOP)
    decoder = np.zeros((CHANNELS, 2 * HOP))
    decoder[:AUDIO_CHANNELS] = _with_negatives(_synthesis_filters(analysis, output_delay)) / gains

    # A band's four phases start out summed into its magnitude, and the levels centred on their usual value.
    bottleneck = torch.randn(CHANNELS, CHANNELS) / CHANNELS**0.5
    bottleneck[:, :AUDIO_CHANNELS] = 0.5 * bottleneck[:, :AUDIO_CHANNELS:PHASES].repeat_interleave(PHASES, dim=1)
    bottleneck[:, AUDIO_CHANNELS:] *= 2
    is_level = (torch.arange(CHANNELS) >= AUDIO_CHANNELS).float()
    front_norm = torch.stack([torch.ones(CHANNELS), (is_level.mean() - is_level) / is_level.std()])
    mask_taps = 0.5 * (torch.arange(MASK_TAPS) == MASK_TAPS // 2)

    blocks = [_block(index) for index in range(BLOCKS)]
    encoder_weights, decoder_weights = torch.tensor(encoder).float(), torch.tensor(decoder).float()
    return card, Weights(encoder_weights, front_norm, bottleneck, blocks, mask_taps, decoder_weights)
