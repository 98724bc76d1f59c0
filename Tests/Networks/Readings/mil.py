import re
import struct

import numpy as np
import torch
from torch.nn import functional

from .common import evaluate, seeded

STATEMENT = re.compile(r"tensor<(\w+), \[([\d, ]*)\]> (\w+) = (\w+)\((.*?)\)\[name = .*?\)(?:, val = .*?>\((.*)\))?\];")
NATIVE_SIDE = 128


def pack_records(blobs):
    """`blobs` maps each record's offset to its array."""
    content = bytearray(struct.pack("<II", len(blobs), 2))
    for offset, array in sorted(blobs.items()):
        assert len(content) <= offset
        record = struct.pack("<IIQQ", 0xDEADBEEF, array.itemsize // 2, array.nbytes, offset + 64)
        content += bytes(offset - len(content)) + record.ljust(64, b"\0") + array.tobytes()
    return content


def _role(name, shape):
    if "variance" in name or "gamma" in name or shape == [1, 512, 1]:
        return "gain"
    return "weight" if len(shape) > 1 else "offset"


def _inline(kind, shape, text):
    words = text.strip("[]").split(", ")
    if kind == "fp32":
        return torch.tensor([float.fromhex(word) for word in words]).reshape(shape)
    values = [{"int32": int, "bool": "true".__eq__, "string": lambda word: word.strip('"')}[kind](w) for w in words]
    return values if shape else values[0]


def _convolve(x, weight, bias, pad, pad_type, strides, dilations, groups):
    top, bottom, left, right = pad if pad_type == "custom" else [0] * 4
    assert (top, left) == (bottom, right)
    return functional.conv2d(x, weight, bias, strides, (top, left), dilations, groups)


class Mil:
    """Writes seeded weights beside the program, and runs it on a square latent."""

    def __init__(self, path, seed):
        random, blobs, self._constants, self._steps = np.random.default_rng(seed), {}, {}, []
        text = path.read_text()
        for kind, sizes, name, operator, arguments, value in STATEMENT.findall(text):
            shape = [int(size) for size in re.findall(r"\d+", sizes)]
            if value.startswith("BLOBFILE"):
                offset = int(re.findall(r"\((\d+)\)", value)[-1])
                self._constants[name] = torch.from_numpy(
                    blobs.setdefault(offset, seeded(random, shape, _role(name, shape)))
                )
            elif operator == "const":
                self._constants[name] = _inline(kind, shape, value)
            else:
                named = dict(pair.split(" = ") for pair in arguments.split(", "))
                self._steps.append((self._function(operator, list(named)), list(named.values()), [name]))
        self._outputs = re.findall(r"-> \((\w+)\)", text)
        (path.parent / "weights").mkdir()
        (path.parent / "weights/weight.bin").write_bytes(pack_records(blobs))

    def __call__(self, inputs):
        self._side = inputs["z"].shape[-1]
        return evaluate(self._steps, self._constants | inputs, self._outputs)

    def _reshape(self, x, shape):
        if shape[-1] == shape[-2]:
            return x.reshape(*shape[:-2], *[shape[-1] * self._side // NATIVE_SIDE] * 2)
        return x.reshape([self._side**2 if size == NATIVE_SIDE**2 else size for size in shape])

    def _function(self, operator, keys):
        function = {
            "conv": _convolve,
            "add": lambda x, y: x + y,
            "sub": lambda x, y: x - y,
            "mul": lambda x, y: x * y,
            "real_div": lambda x, y: x / y,
            "square": lambda x: x.square(),
            "sqrt": lambda x: x.sqrt(),
            "silu": lambda x: functional.silu(x),
            "reduce_mean": lambda x, axes, keep_dims: x.mean(axes, keep_dims),
            "batch_norm": lambda x, mean, variance, gamma, beta, epsilon: functional.batch_norm(
                x, mean, variance, gamma, beta, eps=float(epsilon)
            ),
            "reshape": self._reshape,
            "transpose": lambda x, perm: x.permute(perm),
            "linear": lambda x, weight, bias: functional.linear(x, weight, bias),
            "matmul": lambda x, y, transpose_x, transpose_y: (
                (x.mT if transpose_x else x) @ (y.mT if transpose_y else y)
            ),
            "softmax": lambda x, axis: x.softmax(axis),
            "upsample_nearest_neighbor": lambda x, scale_factor_height, scale_factor_width: functional.interpolate(
                x, scale_factor=(float(scale_factor_height), float(scale_factor_width))
            ),
        }[operator]
        return lambda *values: function(**dict(zip(keys, values, strict=True)))
