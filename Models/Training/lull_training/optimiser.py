"""SOAP (Vyas et al., 2024) for the matrices, and Adam for the rest."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from .model import Model

MOMENTUM = 0.92
SQUARES_DECAY = 0.98
# The root mean square of a square update's singular values, as a share of the learning rate.
UPDATE_SIZE = 0.8
STEPS_BETWEEN_ROTATIONS = 15


class _Soap:
    """Adam in the basis in which the rows, and the columns, of a matrix's gradient are uncorrelated."""

    def __init__(self, matrices: list[Tensor], share: float) -> None:
        """The matrices have one shape."""
        self.matrices, self.share = matrices, share
        rows, columns = matrices[0].shape
        shapes = dict.fromkeys(("momentum", "squares"), (rows, columns))
        for side, size in (("row", rows), ("column", columns)):
            shapes |= dict.fromkeys((f"{side}_products", f"{side}_basis"), (size, size))
        self.state = {name: matrices[0].new_zeros(len(matrices), *shape) for name, shape in shapes.items()}
        self.state["steps"] = torch.tensor(0)

    def updates(self) -> Tensor:
        gradients = torch.stack([matrix.grad for matrix in self.matrices if matrix.grad is not None])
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
    def __init__(self, model: Model) -> None:
        alike = defaultdict(list)
        for matrices, share in model.matrices():
            for matrix in matrices:
                alike[matrix.shape, share].append(matrix)
        self._soaps = [_Soap(matrices, share) for (_, share), matrices in alike.items()]
        self._weight_decay = model.weight_decay
        groups = [{"params": parameters, "share": share} for parameters, share in model.vectors()]
        self._adam = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = learning_rate * group["share"]
        self._adam.step()

        for soap in self._soaps:
            for matrix, update in zip(soap.matrices, soap.updates(), strict=True):
                matrix.mul_(1 - learning_rate * self._weight_decay).sub_(update, alpha=learning_rate * soap.share)

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "soap": [soap.state for soap in self._soaps]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        for soap, saved in zip(self._soaps, state["soap"], strict=True):
            for name, tensor in soap.state.items():
                tensor.copy_(saved[name])
