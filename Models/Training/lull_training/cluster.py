"""The processes of a `torchrun` job, or just this one."""

import os
from collections.abc import Iterable

import torch
import torch.distributed as distributed
from torch import Tensor


class Cluster:
    def __init__(self) -> None:
        self.rank, self.size = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
        self.device = torch.device("cpu")
        if torch.cuda.is_available():
            self.device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
            torch.cuda.set_device(self.device)
        if self.size > 1:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def average_gradients(self, parameters: Iterable[Tensor]) -> None:
        if self.size == 1:
            return
        gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
        joined = torch.cat([gradient.flatten() for gradient in gradients]) / self.size
        distributed.all_reduce(joined)
        for gradient, mean in zip(gradients, joined.split([g.numel() for g in gradients]), strict=True):  # type: ignore[no-untyped-call]
            gradient.copy_(mean.view_as(gradient))

    def leaders_value(self, value: float) -> float:
        """Clocks differ, and all must take the same steps at the same rate."""
        if self.size == 1:
            return value
        shared = torch.tensor(value, dtype=torch.float64, device=self.device)
        distributed.broadcast(shared, 0)
        return shared.item()

    def close(self) -> None:
        if self.size > 1:
            distributed.barrier()
            distributed.destroy_process_group()
