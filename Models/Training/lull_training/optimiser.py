"""SOAP (Vyas et al., 2024) for the square matrices, and Adam for the rest."""

from typing import Any

import torch
from torch import Tensor

from .network import Network

MOMENTUM = 0.92
SQUARES_DECAY = 0.98
WEIGHT_DECAY = 0.05
# The root mean square of an update's singular values, as a share of the learning rate.
UPDATE_SIZE = 0.8
STEPS_BETWEEN_ROTATIONS = 15


class _Soap:
    """Adam in the basis in which the rows, and the columns, of a matrix's gradient are uncorrelated."""

    def __init__(self, like: Tensor) -> None:
        names = "momentum", "squares", "row_products", "column_products", "row_basis", "column_basis"
        self.state = {name: torch.zeros_like(like) for name in names} | {"steps": torch.tensor(0)}

    def updates(self, gradients: Tensor) -> Tensor:
        state, steps = self.state, int(self.state["steps"])
        state["steps"] += 1
        updates = torch.zeros_like(gradients)
        if steps > 0:  # the first gradient only sets the bases
            rows, columns = state["row_basis"], state["column_basis"]
            state["momentum"].lerp_(gradients, 1 - MOMENTUM)
            state["squares"].lerp_((rows.mT @ gradients @ columns).square_(), 1 - SQUARES_DECAY)
            rotated = (rows.mT @ state["momentum"] @ columns).div_(state["squares"].sqrt().add_(1e-12))
            rotated *= (
                UPDATE_SIZE * rotated.shape[-1] ** 0.5 / (torch.linalg.matrix_norm(rotated, keepdim=True) + 1e-12)
            )
            updates = rows @ rotated @ columns.mT

        for side, factor in (("row", gradients), ("column", gradients.mT)):
            products, basis = state[f"{side}_products"], state[f"{side}_basis"]
            products.baddbmm_(factor, factor.mT, beta=SQUARES_DECAY)
            if steps == 0:
                basis.copy_(torch.linalg.eigh(products.double()).eigenvectors.flip(2))
            elif steps % STEPS_BETWEEN_ROTATIONS == 0 or steps in (2, 6):  # one step of power iteration keeps up
                basis.copy_(torch.linalg.qr(products @ basis).Q)
        return updates


class Optimiser:
    def __init__(self, network: Network) -> None:
        self._matrices = [network.bottleneck, *(block.mix for block in network.blocks)]
        self._soap = _Soap(torch.stack([matrix.detach() for matrix in self._matrices]))
        vectors = [network.front_norm, *(p for block in network.blocks for p in (block.vectors, block.slopes))]
        # Each group's rate, as a share of the matrices'.
        groups = [(vectors, 0.4), ([network.mask_taps], 0.04), ([network.encoder, network.decoder], 0.03)]
        self._adam = torch.optim.Adam([{"params": p, "share": s} for p, s in groups], betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = learning_rate * group["share"]
        self._adam.step()

        updates = self._soap.updates(torch.stack([matrix.grad for matrix in self._matrices if matrix.grad is not None]))
        for matrix, update in zip(self._matrices, updates, strict=True):
            matrix.mul_(1 - learning_rate * WEIGHT_DECAY).sub_(update, alpha=learning_rate)

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "soap": self._soap.state}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        for name, tensor in self._soap.state.items():
            tensor.copy_(state["soap"][name])
