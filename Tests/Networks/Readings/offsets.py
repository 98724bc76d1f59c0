import json

import numpy as np
import torch
from torch.nn import functional

from .common import seeded


def _role(name, shape):
    if len(shape) > 1:
        return "weight"
    return "gain" if name.endswith(("weight", "running_var")) else "offset"


class Offsets:
    """Writes seeded weights into the one of the manifest's files whose name ends so, and runs the U-Net."""

    def __init__(self, path, seed, ending):
        random, content, self._weights = np.random.default_rng(seed), bytearray(), {}
        [(file, tensors)] = [item for item in json.loads(path.read_text()).items() if item[0].endswith(ending)]
        for name, fields in sorted(tensors.items(), key=lambda item: item[1]["offset"]):
            array = seeded(random, fields["shape"], _role(name, fields["shape"])).astype(fields["dtype"])
            content += b"\xff" * (fields["offset"] - len(content)) + array.tobytes()
            self._weights[name] = torch.from_numpy(array.astype(np.float32))
        (path.parent / file).write_bytes(content)

    def _of(self, layer, *parts):
        return [self._weights[f"{layer}.{part}"] for part in parts or ("c.weight", "c.bias")]

    def _block(self, name, x):
        for number in "12":
            x = functional.conv2d(x, *self._of(f"{name}.conv{number}"))
            statistics = self._of(f"{name}.bn{number}", "running_mean", "running_var", "weight", "bias")
            x = functional.batch_norm(x, *statistics).relu_()
        return x

    @torch.inference_mode()
    def __call__(self, inputs):
        x, skips = inputs["input"][None], []
        while f"encoder{len(skips)}.conv1.c.weight" in self._weights:
            skips.append(self._block(f"encoder{len(skips)}", x))
            x = functional.max_pool2d(skips[-1], 2)
        x = self._block("bottleneck", x)
        while skips:
            skip = skips.pop()
            x = functional.conv_transpose2d(x, *self._of(f"upconv{len(skips)}"), stride=2)
            edge = (skip.shape[-1] - x.shape[-1]) // 2
            x = self._block(f"decoder{len(skips)}", torch.cat([x, skip[..., edge:-edge, edge:-edge]], 1))
        return {"output": functional.conv2d(x, *self._of("final_conv"))[0]}
