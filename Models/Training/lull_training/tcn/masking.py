"""Applies masks that were computed only every few hops. On a CPU, compiled code spares writing out the others."""

import ctypes
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..compiled import addresses, compiled_library

SOURCE = Path(__file__).with_suffix(".cpp")


def plain_masked(encoded: Tensor, masks: Tensor, hops: int, stride: int, look_ahead: int) -> Tensor:
    """The first `hops` of `encoded`, each times the mask `look_ahead` hops later. `masks` has every `stride`-th."""
    shares = torch.arange(stride, device=masks.device)[:, None] / stride
    masks = torch.addcmul(masks[:, :-1, None], masks.diff(dim=1)[:, :, None], shares).flatten(1, 2)
    return encoded[:, :hops] * masks[:, look_ahead : look_ahead + hops]


def masked(encoded: Tensor, masks: Tensor, hops: int, stride: int, look_ahead: int) -> Tensor:
    if masks.is_cpu and masks.dtype == torch.float32 and compiled_library(SOURCE, CHANNELS=masks.shape[2]):
        return _FusedMasking.apply(encoded.contiguous(), masks.contiguous(), hops, stride, look_ahead)  # type: ignore[no-any-return]
    return plain_masked(encoded, masks, hops, stride, look_ahead)


def _call(name: str, sizes: tuple[int, ...], *tensors: Tensor) -> None:
    library = compiled_library(SOURCE, CHANNELS=tensors[0].shape[2])
    getattr(library, name)((ctypes.c_int * len(sizes))(*sizes), *addresses(*tensors))


class _FusedMasking(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, encoded: Tensor, masks: Tensor, hops: int, stride: int, look_ahead: int) -> Tensor:
        ctx.save_for_backward(encoded, masks)
        ctx.sizes = (*encoded.shape[:2], masks.shape[1], hops, stride, look_ahead)
        output = encoded.new_empty(len(encoded), hops, encoded.shape[2])
        _call("forward", ctx.sizes, encoded, masks, output)
        return output

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (encoded, masks), gradient = ctx.saved_tensors, gradient.contiguous()
        encoded_gradient, masks_gradient = None, torch.zeros_like(masks)
        _call("masksBackward", ctx.sizes, encoded, gradient, masks_gradient)
        if ctx.needs_input_grad[0]:
            encoded_gradient = torch.zeros_like(encoded)
            _call("encodedBackward", ctx.sizes, masks, gradient, encoded_gradient)
        return encoded_gradient, masks_gradient, None, None, None
