"""Muon for the square matrices, and Adam for the rest."""

from typing import Any

import torch
from torch import Tensor

from .network import Network

MOMENTUM = 0.92
WEIGHT_DECAY = 0.05


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps that take every singular value close to 1. torch.optim.Muon does them in bfloat16, which
    most CPUs run many times slower than float."""
    gram = matrices @ matrices.mT
    # The Gram matrix's norm bounds the largest singular value more tightly than the matrix's own, which saves a step.
    scale = torch.linalg.matrix_norm(gram, keepdim=True) + 1e-30
    matrices, gram = matrices / scale.sqrt(), gram / scale
    for step in range(4):
        gram = matrices @ matrices.mT if step else gram
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Optimiser:
    def __init__(self, network: Network) -> None:
        self._matrices = [network.bottleneck, *(block.mix for block in network.blocks)]
        self._momentum = torch.zeros_like(torch.stack([matrix.detach() for matrix in self._matrices]))
        vectors = [network.front_norm, *(p for block in network.blocks for p in (block.vectors, block.slopes))]
        # Each group's rate, as a share of Muon's.
        groups = [(vectors, 0.4), ([network.mask_taps], 0.04), ([network.encoder, network.decoder], 0.05)]
        self._adam = torch.optim.Adam([{"params": p, "share": s} for p, s in groups], betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = learning_rate * group["share"]
        self._adam.step()

        gradients = torch.stack([matrix.grad for matrix in self._matrices if matrix.grad is not None])
        self._momentum.lerp_(gradients, 1 - MOMENTUM)
        updates = _orthogonalised(gradients.lerp_(self._momentum, MOMENTUM))
        for matrix, update in zip(self._matrices, updates, strict=True):
            matrix.mul_(1 - learning_rate * WEIGHT_DECAY).sub_(update, alpha=learning_rate)

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "momentum": self._momentum}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._momentum.copy_(state["momentum"])
