"""A residual network with global pooling, in the shapes that KataGo's file format can hold.

Teachers and students are both this class. Normalisation is a plain scale and bias for each
channel, so that a position is evaluated alike in any batch, and a file holds every parameter.
"""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn

SPATIAL_FEATURES = 22
GLOBAL_FEATURES = 19


class Activation(Enum):
    """An activation function, whose value is its name in a KataGo file."""

    IDENTITY = "ACTIVATION_IDENTITY"
    RELU = "ACTIVATION_RELU"
    MISH = "ACTIVATION_MISH"
    SILU = "ACTIVATION_SILU"

    def apply(self, x: Tensor) -> Tensor:
        if self is Activation.MISH:
            return _fused_mish(x) if torch.compiler.is_compiling() else nn.functional.mish(x)
        if self is Activation.SILU:
            return nn.functional.silu(x)
        return x.relu() if self is Activation.RELU else x


def _fused_mish(x: Tensor) -> Tensor:
    """Mish with one exponential. Compiled from its definition, it is bound by arithmetic."""
    exponential = x.float().clamp(max=20).exp()
    return (x * (1 - 2 / (exponential * (exponential + 2) + 2))).to(x.dtype)


class Norm(nn.Module):
    """A scale and a bias for each channel, and the activation after them."""

    def __init__(self, scale: Tensor, bias: Tensor, activation: Activation) -> None:
        super().__init__()
        self.scale, self.bias = nn.Parameter(scale), nn.Parameter(bias)
        self.activation = activation

    def bias_after(self, offset: Tensor | None) -> Tensor:
        """[positions or 1, channels]: the bias for an input that still lacks `offset`."""
        return self.bias[None] if offset is None else self.bias + self.scale * offset


class Dense(nn.Module):
    """A fully connected layer, whose weight is [inputs, outputs]."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = None if bias is None else nn.Parameter(bias)

    def __call__(self, x: Tensor) -> Tensor:
        return x @ self.weight if self.bias is None else torch.addmm(self.bias, x, self.weight)


class Layer(nn.Module):
    """A norm and then a convolution, whose weight is [rows, columns, inputs, outputs]."""

    def __init__(self, norm: Norm, weight: Tensor) -> None:
        super().__init__()
        self.norm, self.weight = norm, nn.Parameter(weight)


class Backend(Protocol):
    """The operations on feature maps, for one batch. Only the backend knows their layout."""

    area: Tensor
    """[positions, 1]: the points of each board."""

    def stem(self, weight: Tensor, offset: Tensor) -> Tensor:
        """The convolution of the input planes, plus [positions, channels] at every point."""

    def layer(
        self, x: Tensor, layer: Layer, offset: Tensor | None = None, skip: Tensor | None = None
    ) -> Tensor:
        """layer(x + offset) + skip"""

    def pool(self, x: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
        """The mean and the maximum of norm(x) over each board."""

    def split(self, x: Tensor, channels: list[int]) -> list[Tensor]:
        """Splits a map into consecutive groups of channels."""

    def points(self, x: Tensor, channels: int) -> Tensor:
        """A map's first channels as [positions, channels, points], in single precision."""


def board_scale(backend: Backend) -> Tensor:
    """KataGo's measure of a board's size, from -0.5 on 9x9 to 0.5 on 19x19."""
    return (backend.area.sqrt() - 14) / 10


class GlobalPool(nn.Module):
    """KataGo's global pooling bias: some channels' means and maxima offset the other channels."""

    def __init__(self, norm: Norm, dense: Dense) -> None:
        super().__init__()
        self.norm, self.dense = norm, dense

    @property
    def channels(self) -> int:
        return len(self.norm.scale)

    def statistics(self, x: Tensor, backend: Backend) -> Tensor:
        mean, maximum = backend.pool(x, self.norm)
        return torch.cat([mean, mean * board_scale(backend), maximum], 1)


class Block(nn.Module):
    """A residual block. A pool takes the last outputs of `first`, and `inner` makes it nested."""

    def __init__(
        self, first: Layer, last: Layer, pool: GlobalPool | None, inner: list["Block"]
    ) -> None:
        super().__init__()
        self.first, self.pool, self.last = first, pool, last
        self.inner, self._inner = inner, nn.ModuleList(inner)

    def __call__(self, x: Tensor, backend: Backend) -> Tensor:
        y, offset = backend.layer(x, self.first), None
        if self.pool is not None:
            y, pooled = backend.split(y, [len(self.last.norm.scale), self.pool.channels])
            offset = self.pool.dense(self.pool.statistics(pooled, backend))
        for block in self.inner:
            y = block(y, backend)
        return backend.layer(y, self.last, offset, skip=x)


class Mlp(nn.Module):
    """A perceptron with one hidden layer."""

    def __init__(self, hidden: Dense, activation: Activation, output: Dense) -> None:
        super().__init__()
        self.hidden, self.activation, self.output = hidden, activation, output

    def __call__(self, x: Tensor) -> Tensor:
        return self.output(self.activation.apply(self.hidden(x)))


@dataclass(frozen=True)
class Header:
    name: str
    version: int
    multipliers: tuple[float, ...]
    """Output scales: TD score, score, its deviation, lead, time left and the two errors."""


class Outputs(NamedTuple):
    """A network's raw outputs, for the side to move."""

    logits: Tensor
    """[positions, policies, points + 1], with the pass last."""
    values: Tensor
    """[positions, 9]: the logits of a win, a loss and no result, and then the raw scores."""
    ownership: Tensor
    """[positions, points], before the tanh."""


class Network(nn.Module):
    """A trunk of residual blocks, with KataGo's policy head and value head.

    `heads` fuses the first convolutions of the policy, of its pool and of the value.
    """

    def __init__(
        self,
        header: Header,
        stem: tuple[Tensor, Dense],
        blocks: list[Block],
        heads: Layer,
        policy: tuple[GlobalPool, Layer, Dense | Mlp],
        value: tuple[Mlp, Layer],
    ) -> None:
        super().__init__()
        self.header = header
        self.stem, self.stem_globals = nn.Parameter(stem[0]), stem[1]
        self.blocks, self._blocks = blocks, nn.ModuleList(blocks)
        self.heads = heads
        self.policy_pool, self.policy, self.pass_logits = policy
        self.values, self.ownership = value

    def append_block(self, block: Block) -> None:
        self.blocks.append(block)
        self._blocks.append(block)

    @property
    def head_channels(self) -> list[int]:
        norms = self.policy.norm, self.policy_pool.norm, self.ownership.norm
        return [len(norm.scale) for norm in norms]

    def __call__(self, globals_: Tensor, backend: Backend) -> Outputs:
        x = backend.stem(self.stem, self.stem_globals(globals_))
        for block in self.blocks:
            x = block(x, backend)
        policy, pooled, value = backend.split(backend.layer(x, self.heads), self.head_channels)

        statistics = self.policy_pool.statistics(pooled, backend)
        policy = backend.layer(policy, self.policy, self.policy_pool.dense(statistics))
        passes = self.pass_logits(statistics)
        logits = torch.cat([backend.points(policy, passes.shape[1]), passes[:, :, None]], 2)

        mean, scale = backend.pool(value, self.ownership.norm)[0], board_scale(backend)
        values = self.values(torch.cat([mean, mean * scale, mean * (scale**2 - 0.1)], 1))
        ownership = backend.points(backend.layer(value, self.ownership), 1)[:, 0]
        return Outputs(logits, values, ownership)
