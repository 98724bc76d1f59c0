import json
import struct

import numpy as np
import torch
from torch.nn import functional

from .common import evaluate, seeded

TYPES = {"float16": "F16", "float32": "F32", "int64": "I64"}
NORM_ROLES = [None, "gain", "offset", "offset", "variance"]


def pack_safetensors(arrays):
    header, start = {"__metadata__": {"format": "pt"}}, 0
    for key, array in arrays.items():
        ends = [start, start := start + array.nbytes]
        header[key] = {"dtype": TYPES[array.dtype.name], "shape": array.shape, "data_offsets": ends}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + b"".join(array.tobytes() for array in arrays.values())


def _convolve(operator, attributes, x, weight, bias=None):
    axes = len(attributes["kernel_shape"])
    starts, ends = attributes["pads"][:axes], attributes["pads"][axes:]
    options = {"stride": attributes["strides"], "dilation": attributes["dilations"], "groups": attributes["group"]}
    margins = [size for pair in zip(starts[::-1], ends[::-1], strict=True) for size in pair]
    if operator == "ConvTranspose":
        whole = getattr(functional, f"conv_transpose{axes}d")(x, weight, bias, **options)
        return functional.pad(whole, [-size for size in margins])
    x, padding = (x, starts) if starts == ends else (functional.pad(x, margins), 0)
    return getattr(functional, f"conv{axes}d")(x, weight, bias, padding=padding, **options)


def _function(operator, attributes):
    if operator in ("Conv", "ConvTranspose"):
        return lambda *inputs: _convolve(operator, attributes, *inputs)
    return {
        "AveragePool": lambda x: functional.avg_pool2d(x, attributes["kernel_shape"], attributes["strides"]),
        "MaxPool": lambda x: functional.max_pool2d(x, attributes["kernel_shape"], attributes["strides"]),
        "BatchNormalization": lambda x, gain, offset, mean, variance: functional.batch_norm(
            x, mean, variance, gain, offset, eps=attributes["epsilon"]
        ),
        "Relu": torch.relu,
        "Add": torch.add,
        "Reshape": lambda x, sizes: x.reshape([size or x.shape[axis] for axis, size in enumerate(sizes.tolist())]),
    }[operator]


class OnnxJson:
    """Writes seeded weights beside the graph, and runs it. `sizes` is what a reshape gives."""

    def __init__(self, path, seed, sizes=()):
        graph, random, arrays = json.loads(path.read_text()), np.random.default_rng(seed), {}
        stored = graph["initializers"]
        for node in graph["nodes"]:
            for position, name in enumerate(node["inputs"]):
                if name in stored and node["op"] == "Reshape":
                    arrays[name] = np.array(sizes, np.int64)
                elif name in stored:
                    roles = NORM_ROLES if node["op"] == "BatchNormalization" else [None, "weight", "offset"]
                    arrays[name] = seeded(random, stored[name]["shape"], roles[position])
        content = pack_safetensors({stored[name]["__tensor__"]: array for name, array in arrays.items()})
        (path.parent / "weights.safetensors").write_bytes(content)
        self._constants = {name: torch.from_numpy(array) for name, array in arrays.items()}
        self._steps = [(_function(n["op"], n["attrs"]), n["inputs"], n["outputs"]) for n in graph["nodes"]]
        self._outputs = graph["outputs"]

    def __call__(self, inputs):
        return evaluate(self._steps, self._constants | inputs, self._outputs)
