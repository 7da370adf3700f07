"""The extension module that `trainer/src` builds. Arrays come back flattened."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Activated: TypeAlias = tuple[_Floats, _Floats, _Floats, str]

class Evaluator:
    def __init__(self, path: Path, precision: str) -> None: ...
    def evaluate(self, points: NDArray[np.int32], globals: _Floats, /) -> list[_Floats]: ...

class Records:
    def __init__(self, files: Sequence[bytes]) -> None: ...
    def __len__(self) -> int: ...

class Samplers:
    def __init__(
        self, records: Records, sides: Sequence[int], seed: int, held_out: bool, has_actor: bool
    ) -> None: ...
    def positions(self) -> tuple[NDArray[np.int32], _Floats, NDArray[np.bool_]]: ...
    def advance(
        self,
        rows: Sequence[int],
        logits: _Floats,
        leads: Sequence[float],
        certainties: Sequence[float],
    ) -> None: ...

def layer_forward(
    activated: _Activated, weights: _Floats, skip: _Floats | None, output: _Floats, /
) -> None: ...
def layer_backward(
    activated: _Activated,
    weights: _Floats,
    grad_output: _Floats,
    grad_weights: _Floats,
    grad_input: Sequence[_Floats] | None,
    /,
) -> None: ...
def pool_forward(activated: _Activated, means: _Floats, maxima: _Floats, /) -> None: ...
def pool_backward(
    activated: _Activated,
    grad_means: _Floats,
    grad_maxima: _Floats,
    grad_input: Sequence[_Floats],
    /,
) -> None: ...
