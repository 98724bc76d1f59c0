"""All of a block after its matrix product: PReLU, norm, three taps, PReLU, norm, and the sum with the skip path.

On a CPU, PyTorch's separate passes over memory would take most of the training time, so one compiled function does
them all. Elsewhere, or without a C++ compiler, the plain operations run.
"""

import ctypes
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import layer_norm, pad, prelu

from ..compiled import addresses, compiled_library

SOURCE = Path(__file__).with_suffix(".cpp")

EPSILON = 1e-6
# The rows of a block's `vectors`.
FIRST_GAIN, FIRST_OFFSET, OLDEST_TAP, MIDDLE_TAP, NEWEST_TAP, SECOND_GAIN, SECOND_OFFSET = range(7)


def plain_tail(mixed: Tensor, skip: Tensor, vectors: Tensor, slopes: Tensor, dilation: int, stride: int) -> Tensor:
    """`mixed` is [batch, hops, channels]; `skip` and the result have every `stride`-th hop."""
    hops, shape = mixed.shape[1], mixed.shape[2:]
    normed = layer_norm(prelu(mixed, slopes[:1]), shape, vectors[FIRST_GAIN], vectors[FIRST_OFFSET], EPSILON)
    normed = pad(normed, (0, 0, 2 * dilation, 0))
    terms = [normed[:, tap * dilation :][:, :hops:stride] * vectors[OLDEST_TAP + tap] for tap in range(3)]
    activated = prelu(terms[0] + terms[1] + terms[2], slopes[1:])
    return skip + layer_norm(activated, shape, vectors[SECOND_GAIN], vectors[SECOND_OFFSET], EPSILON)


def block_tail(mixed: Tensor, skip: Tensor, vectors: Tensor, slopes: Tensor, dilation: int, stride: int) -> Tensor:
    if mixed.is_cpu and mixed.dtype == torch.float32 and compiled_library(SOURCE, CHANNELS=mixed.shape[2]):
        return _FusedTail.apply(mixed.contiguous(), skip.contiguous(), vectors, slopes, dilation, stride)  # type: ignore[no-any-return]
    return plain_tail(mixed, skip, vectors, slopes, dilation, stride)


class _Call(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("batch", "hops", "stride", "dilation")),
        ("epsilon", ctypes.c_float),
        *((name, ctypes.c_void_p) for name in ("vectors", "slopes", "mixed")),
    )


def _call(name: str, inputs: tuple[Tensor, ...], dilation: int, stride: int, *tensors: Tensor) -> None:
    batch, hops, channels = inputs[-1].shape
    call = _Call(batch, hops, stride, dilation, EPSILON, *(tensor.data_ptr() for tensor in inputs))
    getattr(compiled_library(SOURCE, CHANNELS=channels), name)(ctypes.byref(call), *addresses(*tensors))


class _FusedTail(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, mixed: Tensor, skip: Tensor, vectors: Tensor, slopes: Tensor, dilation: int, stride: int
    ) -> Tensor:
        ctx.save_for_backward(vectors, slopes, mixed)
        ctx.spacing = dilation, stride
        output = torch.empty_like(skip)
        _call("forward", (vectors, slopes, mixed), dilation, stride, skip, output)
        return output

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        vectors, slopes, mixed = inputs = ctx.saved_tensors
        dilation, stride = ctx.spacing
        results = torch.empty_like(mixed), torch.zeros_like(vectors), torch.zeros_like(slopes)
        _call("backward", inputs, dilation, stride, gradient.contiguous(), *results)
        return results[0], gradient, results[1], results[2], None, None
