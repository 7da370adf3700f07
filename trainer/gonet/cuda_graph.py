"""Replaying a function's GPU kernels, since Python launches them more slowly than they run."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

Function = Callable[..., Sequence[Tensor]]

_WARM_UP_CALLS = 3
"""Compiling and choosing cuDNN's algorithms cannot be captured, so they must be over by then."""


class _Capture(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    outputs: Sequence[Tensor]


class CudaGraph:
    """A function of tensors, captured once for each shape of its first argument.

    The function must have no side effects. No other thread may use the GPU during a capture.
    """

    def __init__(self, function: Function) -> None:
        self._function = function
        self._captures: dict[torch.Size, _Capture] = {}
        self._lock = threading.Lock()

    def __call__(self, *arguments: Tensor) -> list[Tensor]:
        with self._lock:
            shape = arguments[0].shape
            if shape not in self._captures:
                self._captures[shape] = self._capture(arguments)
            graph, inputs, outputs = self._captures[shape]
            for buffer, argument in zip(inputs, arguments, strict=True):
                buffer.copy_(argument)
            graph.replay()
            return [output.clone() for output in outputs]

    def _capture(self, arguments: Sequence[Tensor]) -> _Capture:
        inputs = [it.clone(memory_format=torch.contiguous_format) for it in arguments]
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            for _ in range(_WARM_UP_CALLS):
                self._function(*inputs)
        with torch.cuda.graph(graph, stream=stream):
            outputs = self._function(*inputs)
        return _Capture(graph, inputs, outputs)
