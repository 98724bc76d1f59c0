"""What the PyTorch readings share. They are written from the formats' descriptions, apart from the C++ readers."""

import numpy as np
import torch


def seeded(random, shape, role):
    """A float32 array that suits its role."""
    if role == "weight":
        return (random.standard_normal(shape) / np.sqrt(np.prod(shape[1:]))).astype(np.float32)
    centre = 1 if role in ("gain", "variance") else 0
    return (centre + random.uniform(-0.3, 0.3, shape)).astype(np.float32)


@torch.inference_mode()
def evaluate(steps, tensors, outputs):
    """Runs (function, input names, output names) steps, and frees each tensor after its last use."""
    tensors = dict(tensors)
    last_use = {name: index for index, (_, inputs, _) in enumerate(steps) for name in inputs}
    for index, (function, inputs, written) in enumerate(steps):
        results = function(*(tensors[name] for name in inputs))
        tensors.update(zip(written, results if len(written) > 1 else [results], strict=True))
        del results
        for name in set(inputs) - set(outputs):
            if last_use[name] == index:
                del tensors[name]
    return {name: tensors[name] for name in outputs}
