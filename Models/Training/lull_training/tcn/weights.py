"""aid-8's numbers."""

from dataclasses import dataclass

from torch import Tensor


@dataclass
class BlockWeights:
    mix: Tensor  # [output, input]
    vectors: Tensor  # [7, channels]: see block_tail.py
    slopes: Tensor  # [2]
    dilation: int
    skip_delay: int


@dataclass
class Weights:
    """A model's numbers as the graph holds them."""

    encoder: Tensor  # [channel, input, two hops of taps]
    front_norm: Tensor  # [gain and offset, channel]
    bottleneck: Tensor  # [output, input]
    blocks: list[BlockWeights]
    mask_taps: Tensor
    decoder: Tensor  # [channel, two hops of taps]
