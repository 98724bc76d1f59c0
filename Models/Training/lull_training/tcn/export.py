"""Writes a model as a card, an Espresso graph and its weights, with the published aid-8's blob ids."""

import json
import struct
from pathlib import Path

import numpy as np
from torch import Tensor

from ..files import write_card, write_whole
from .block_tail import EPSILON, FIRST_GAIN, NEWEST_TAP, OLDEST_TAP, SECOND_GAIN
from .card import Card
from .weights import BlockWeights, Weights

BLOB_ALIGNMENT = 64


def export_model(card: Card, weights: Weights, folder: Path, name: str) -> Path:
    """Returns the card's path."""
    graph = _GraphWriter(weights)
    graph_name, weights_name = f"{name}.espresso.net", f"{name}.espresso.weights"
    write_whole(folder / weights_name, graph.weights_file())
    write_whole(folder / graph_name, graph.graph_file(weights_name).encode())
    write_card(folder / f"{name}.json", card.fields(name, graph_name, weights_name))
    return folder / f"{name}.json"


class _GraphWriter:
    """Each method adds layers and returns the name of the tensor that they write."""

    def __init__(self, weights: Weights) -> None:
        self._layers: list[dict[str, object]] = []
        self._blobs: list[bytes] = []
        hop = weights.decoder.shape[1] // 2

        audio = self._with_history(self._expand("audio"), hop)
        encoded = self._squeeze(self._convolution(audio, weights.encoder[:, :, None], stride_x=hop, fused_relu=1))
        x = self._squeeze(self._pointwise(self._norm(encoded, weights.front_norm), weights.bottleneck))
        for block in weights.blocks:
            x = self._block(x, block)

        reach = len(weights.mask_taps) // 2
        x = self._convolution(self._expand(x, 1), weights.mask_taps.view(1, 1, -1, 1), pad_t=reach, pad_b=reach)
        mask = self._add("activation", x, mode=3, beta=0)
        late = self._delayed(self._expand(encoded, 1), sum(block.skip_delay for block in weights.blocks))
        x = self._squeeze(self._elementwise(late, mask, operation=1), 1)
        self._decoder(self._with_history(self._expand(x), 1), weights.decoder, hop)

    def graph_file(self, weights_name: str) -> str:
        layers = ",\n".join(json.dumps(layer, separators=(",", ":")) for layer in self._layers)
        return f'{{"storage":{json.dumps(weights_name)},"format_version":200,"layers":[\n{layers}\n]}}\n'

    def weights_file(self) -> bytes:
        """Blobs have odd ids. Each even id is the padding that aligns the next."""
        payloads: list[bytes] = []
        position = 8 + 16 * 2 * len(self._blobs)
        for blob in self._blobs:
            payloads += [bytes(-position % BLOB_ALIGNMENT), blob]
            position += len(payloads[-2]) + len(blob)
        table = [struct.pack("<QQ", number, len(payload)) for number, payload in enumerate(payloads)]
        return b"".join([struct.pack("<Q", len(table)), *table, *payloads])

    def _blob(self, values: Tensor, dtype: str) -> int:
        stored = values.detach().cpu().numpy().astype(dtype)
        if not np.isfinite(stored).all():
            raise FloatingPointError("training has diverged: a weight is not finite")
        self._blobs.append(stored.tobytes())
        return 2 * len(self._blobs) - 1

    def _add(self, kind: str, bottom: str, top: str = "", **fields: object) -> str:
        top = top or f"{kind}_{len(self._layers)}"
        self._layers.append({"type": kind, "name": top, "bottom": bottom, "top": top, "weights": {}} | fields)
        return top

    def _expand(self, x: str, axis: int = 2) -> str:
        return self._add("expand_dims", x, nd_axis=axis, size_of_axes=0)

    def _squeeze(self, x: str, axis: int = 2) -> str:
        return self._add("squeeze", x, nd_axis=axis, size_of_axes=0, version=2)

    def _elementwise(self, first: str, second: str, operation: int) -> str:
        return self._add("elementwise", f"{first},{second}", operation=operation, alpha=1, beta=0, fused_relu=0)

    def _with_history(self, x: str, length: int) -> str:
        joined = self._add("general_concat", f"{x}__in_state,{x}", axis=0)
        self._add("slice", joined, f"{x}__out_state", axis=0, start=-length, end=0)
        return joined

    def _delayed(self, x: str, hops: int) -> str:
        return self._add("crop", self._with_history(x, hops), t=0, b=0, l=0, r=hops) if hops else x

    def _convolution(self, x: str, kernel: Tensor, n_groups: int = 1, **given: int) -> str:
        outputs, inputs, height, width = kernel.shape
        fields = {"K": inputs * n_groups, "C": outputs, "Ny": height, "Nx": width, "n_groups": n_groups}
        fields |= dict.fromkeys(("pad_t", "pad_b", "pad_l", "pad_r", "pad_mode", "has_biases", "fused_relu"), 0) | given
        return self._add("convolution", x, "", weights={"W_f32_compressed_f16": self._blob(kernel, "<f2")}, **fields)

    def _pointwise(self, x: str, matrix: Tensor) -> str:
        return self._convolution(self._expand(x), matrix[:, :, None, None])

    def _norm(self, x: str, gain_and_offset: Tensor) -> str:
        swap = {"axis_w": 1, "axis_h": 0, "axis_k": 2, "axis_n": 3, "axis_seq": 4}
        blobs = {"wBeta": self._blob(gain_and_offset[1], "<f4"), "wGamma": self._blob(gain_and_offset[0], "<f4")}
        x = self._add("transpose", x, "", **swap)
        x = self._add("instancenorm_1d", x, weights=blobs, eps=EPSILON, tf_layernorm=1, biased_std=1)
        return self._add("transpose", x, "", **swap)

    def _prelu(self, x: str, slope: Tensor) -> str:
        return self._squeeze(self._add("activation", x, mode=2, alpha=slope.item(), beta=0))

    def _block(self, x: str, block: BlockWeights) -> str:
        y = self._norm(self._prelu(self._pointwise(x, block.mix), block.slopes[0]), block.vectors[FIRST_GAIN:])
        taps = block.vectors[OLDEST_TAP : NEWEST_TAP + 1].T[:, None, None]
        y = self._expand(self._with_history(y, 2 * block.dilation))
        y = self._convolution(y, taps, n_groups=len(taps), dilation_x=block.dilation)
        y = self._norm(self._prelu(y, block.slopes[1]), block.vectors[SECOND_GAIN:])
        return self._elementwise(self._delayed(x, block.skip_delay), y, operation=0)

    def _decoder(self, x: str, decoder: Tensor, hop: int) -> str:
        fields = {"K": len(decoder), "C": 1, "Ny": 1, "Nx": 2 * hop, "stride_x": hop, "n_groups": 1, "has_biases": 1}
        fields |= {"pad_mode": 0, "pad_t": 0, "pad_b": 0, "pad_l": hop, "pad_r": hop}
        fields |= {"blob_biases": self._blob(decoder.new_zeros(1), "<f4"), "blob_weights": self._blob(decoder, "<f4")}
        return self._add("deconvolution", x, "cleaned", attributes={"is_output": 1}, **fields)
