"""A square matrix product and its gradients in 8 bits, which a CPU with AVX-512 VNNI does twice as fast.

The rounding errors are 35 to 40 dB down, far below the differences between one batch's gradient and the next's.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from ..compiled import addresses, compiled_library

SOURCE = Path(__file__).with_suffix(".cpp")

_TILE_CHANNELS = 64


def has_int8_product(channels: int) -> bool:
    is_worth_compiling = channels % _TILE_CHANNELS == 0 and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return is_worth_compiling and hasattr(compiled_library(SOURCE, CHANNELS=channels), "forward")


def rough_linear(rows: Tensor, matrix: Tensor) -> Tensor:
    """`linear`, in 8 bits where the CPU has them and a gradient is wanted. Validation stays exact."""
    if torch.is_grad_enabled() and rows.is_cpu and rows.dtype == torch.float32 and has_int8_product(len(matrix)):
        return _Int8Product.apply(rows.contiguous(), matrix.contiguous())  # type: ignore[no-any-return]
    return linear(rows, matrix)


def _call(name: str, rows: Tensor, *tensors: Tensor) -> None:
    channels = rows.shape[-1]
    getattr(compiled_library(SOURCE, CHANNELS=channels), name)(rows.numel() // channels, *addresses(rows, *tensors))


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: Tensor) -> Tensor:
        output = torch.empty_like(rows)
        rounded = torch.empty_like(rows, dtype=torch.int8), rows.new_empty(rows.shape[:-1])
        _call("forward", rows, matrix, *rounded, output)
        ctx.save_for_backward(matrix, *rounded)
        return output

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        gradient = gradient.contiguous()
        results = torch.empty_like(gradient), torch.zeros_like(ctx.saved_tensors[0])
        _call("backward", gradient, *ctx.saved_tensors, *results)
        return results
