"""Where networks are run."""

from typing import NamedTuple

import torch
from torch import Tensor

from gonet.model import Backend
from gonet.native_backend import NativeBackend
from gonet.torch_backend import TorchBackend


class Hardware(NamedTuple):
    device: torch.device
    is_native: bool
    """Whether the engine's kernels do the work, which needs a CPU. If not, PyTorch's do."""

    @property
    def is_gpu(self) -> bool:
        return self.device.type == "cuda"

    def backend(self, points: Tensor) -> Backend:
        if self.is_native:
            return NativeBackend(points)
        return TorchBackend(points, torch.bfloat16 if self.is_gpu else torch.float32)


NATIVE = Hardware(torch.device("cpu"), is_native=True)
TORCH_CPU = Hardware(torch.device("cpu"), is_native=False)
CUDA = Hardware(torch.device("cuda"), is_native=False)
