"""Adds up a batch's gradient so that no single example drowns the rest."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor

REMEMBERED_PARTS = 200
LIMIT = 1.5  # times the usual size


class ClippedSum:
    """Left alone, one example in twenty holds over 80% of the variance of the band network's gradient."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._parameters = list(parameters)
        self._totals = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._parts, self._usual_log_size = 0, 0.0

    def take(self, seconds: float, share: float) -> None:
        """Moves the parameters' gradients, which are means over `seconds` of audio, into the sum."""
        pairs = [(total, p.grad) for total, p in zip(self._totals, self._parameters, strict=True) if p.grad is not None]
        totals, gradients = map(list, zip(*pairs, strict=True))
        # A mean over more audio is smaller by the square root.
        size = float(torch.nn.utils.get_total_norm(gradients)) * math.sqrt(seconds) + 1e-12
        if not math.isfinite(size):
            raise FloatingPointError("training has diverged; run it again with a lower --learning-rate")
        self._parts += 1
        self._usual_log_size += (math.log(size) - self._usual_log_size) / min(self._parts, REMEMBERED_PARTS)
        torch._foreach_add_(totals, gradients, alpha=share * min(1, LIMIT * math.exp(self._usual_log_size) / size))
        for parameter in self._parameters:
            parameter.grad = None

    def hand_back(self) -> None:
        """Makes the sum the parameters' gradient, and starts another."""
        for parameter, total in zip(self._parameters, self._totals, strict=True):
            parameter.grad = total.clone()
            total.zero_()
