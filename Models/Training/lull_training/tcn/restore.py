"""Reads an exported model back, to train on from it."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..audio import RATE, InputError
from .card import Card
from .weights import BlockWeights, Weights

Layer = dict[str, Any]


def read_model(card_path: Path, fields: dict[str, Any]) -> tuple[Card, Weights]:
    try:
        if fields["sample_rate"] != RATE:
            raise InputError(f"{card_path}: the trainer takes only {RATE} Hz models")
        layers = json.loads((card_path.parent / fields["graph"]).read_bytes())["layers"]
        blobs = _read_blobs((card_path.parent / fields["weights"]).read_bytes())
        return Card.from_fields(fields), _weights(layers, blobs)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, RuntimeError, OverflowError, struct.error) as error:
        raise InputError(f"{card_path}: not a model as the trainer exports it ({error!r})") from error


def _read_blobs(data: bytes) -> dict[int, bytes]:
    (count,) = struct.unpack_from("<Q", data)
    blobs, position = {}, 8 + 16 * count
    for number, size in struct.iter_unpack("<QQ", data[8:position]):
        blobs[number] = data[position : position + size]
        position += size
    return blobs


def _weights(layers: list[Layer], blobs: dict[int, bytes]) -> Weights:
    """Goes by the order of the layers, which is the same in the published graph and in every export."""

    def values(number: int, dtype: str = "<f4") -> Tensor:
        return torch.tensor(np.frombuffer(blobs[number], dtype).astype(np.float32))

    def kernel(layer: Layer) -> Tensor:
        return values(layer["weights"]["W_f32_compressed_f16"], "<f2").view(layer["C"], -1, layer["Nx"])

    def norm(layer: Layer) -> Tensor:
        return torch.stack([values(layer["weights"]["wGamma"]), values(layer["weights"]["wBeta"])])

    def of_type(kind: str) -> list[Layer]:
        return [layer for layer in layers if layer["type"] == kind]

    encoder, bottleneck, *convolutions, mask = of_type("convolution")
    front_norm, *norms = of_type("instancenorm_1d")
    slopes = torch.tensor([float(layer["alpha"]) for layer in of_type("activation")[:-1]]).view(-1, 2)
    crops = {layer["top"]: layer["r"] for layer in of_type("crop")}

    blocks = []
    for index, total in enumerate(of_type("elementwise")[:-1]):
        mix, taps = convolutions[2 * index : 2 * index + 2]
        vectors = torch.cat([norm(norms[2 * index]), kernel(taps)[:, 0].T, norm(norms[2 * index + 1])])
        skip_delay = sum(crops.get(name, 0) for name in total["bottom"].split(","))
        blocks.append(BlockWeights(kernel(mix)[..., 0], vectors, slopes[index], taps.get("dilation_x", 1), skip_delay))

    decoder = values(of_type("deconvolution")[0]["blob_weights"]).view(encoder["C"], encoder["Nx"])
    return Weights(
        kernel(encoder), norm(front_norm), kernel(bottleneck)[..., 0], blocks, kernel(mask).flatten(), decoder
    )
