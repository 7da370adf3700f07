"""Where networks are run."""

from collections.abc import Callable
from typing import NamedTuple, ParamSpec, TypeVar

import torch
from torch import Tensor

from gonet.cuda_graph import CudaGraph, Function
from gonet.model import Backend
from gonet.native_backend import NativeBackend
from gonet.torch_backend import TorchBackend

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Hardware(NamedTuple):
    device: torch.device
    is_native: bool
    """Whether the engine's kernels do the work, which needs a CPU. If not, PyTorch's do."""
    compiles: bool = False
    """Whether PyTorch compiles its kernels, and on a GPU replays them as CUDA graphs."""

    @property
    def is_gpu(self) -> bool:
        return self.device.type == "cuda"

    def backend(self, points: Tensor) -> Backend:
        if self.is_native:
            return NativeBackend(points)
        return TorchBackend(points, torch.bfloat16 if self.is_gpu else torch.float32)

    def compiled(self, function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        return torch.compile(function, dynamic=False) if self.compiles else function

    def replayed(self, function: Function) -> Function:
        return CudaGraph(function) if self.compiles and self.is_gpu else function


NATIVE = Hardware(torch.device("cpu"), is_native=True)
TORCH_CPU = Hardware(torch.device("cpu"), is_native=False)
CUDA = Hardware(torch.device("cuda"), is_native=False)
