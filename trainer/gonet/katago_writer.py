"""Writes a student as a KataGo network of version 15, which the engine and KataGo both read."""

import gzip
from pathlib import Path

import torch
from torch import Tensor

from gonet.files import atomic_write
from gonet.model import (
    GLOBAL_FEATURES,
    SPATIAL_FEATURES,
    Activation,
    Block,
    Dense,
    Layer,
    Mlp,
    Network,
    Norm,
)
from gonet.student import Shape


def write(network: Network, name: str, path: Path) -> None:
    writer = _Writer()
    writer.network(network, name)
    with atomic_write(path) as file:
        file.write(gzip.compress(writer.data, compresslevel=6, mtime=0))


class _Writer:
    def __init__(self) -> None:
        self.data = bytearray()

    def network(self, network: Network, name: str) -> None:
        header, shape = network.header, Shape.of(network)
        self._words(
            name, header.version, SPATIAL_FEATURES, GLOBAL_FEATURES, *header.multipliers, *[0] * 8
        )
        regular = shape.bottleneck - shape.pooled
        self._words("trunk", *shape, regular, shape.pooled, shape.pooled, *[0] * 6)
        self._convolution(network.stem)
        self._dense(network.stem_globals)
        for block in network.blocks:
            self._block(block)
        self._norm(network.heads.norm)
        policy, pooled, value = torch.split(network.heads.weight, network.head_channels, 3)
        self._policy_head(network, policy, pooled)
        self._value_head(network, value)

    def _policy_head(self, network: Network, weight: Tensor, pool_weight: Tensor) -> None:
        """Writes the ordinary and the optimistic policy. The soft one only helps training."""
        passes = network.pass_logits
        assert isinstance(passes, Mlp)
        self._words("policy")
        self._convolution(weight)
        self._convolution(pool_weight)
        self._norm(network.policy_pool.norm)
        self._dense(network.policy_pool.dense)
        self._layer(network.policy, slice(2))
        self._dense(passes.hidden)
        self._activation(passes.activation)
        self._dense(passes.output, slice(2))

    def _value_head(self, network: Network, weight: Tensor) -> None:
        self._words("value")
        self._convolution(weight)
        self._norm(network.ownership.norm)
        self._dense(network.values.hidden)
        self._activation(network.values.activation)
        self._dense(network.values.output, slice(3))
        self._dense(network.values.output, slice(3, None))
        self._convolution(network.ownership.weight)

    def _block(self, block: Block) -> None:
        regular = len(block.last.norm.scale)
        if block.inner:
            self._words("nested_bottleneck_block", "block", len(block.inner))
        else:
            self._words("ordinary_block" if block.pool is None else "gpool_block", "block")
        self._layer(block.first, slice(regular))
        if block.pool is not None:
            self._convolution(block.first.weight[..., regular:])
            self._norm(block.pool.norm)
            self._dense(block.pool.dense)
        for inner in block.inner:
            self._block(inner)
        self._layer(block.last, slice(None))

    def _layer(self, layer: Layer, outputs: slice) -> None:
        self._norm(layer.norm)
        self._convolution(layer.weight[..., outputs])

    def _convolution(self, weight: Tensor) -> None:
        self._words("convolution", *weight.shape, 1, 1)
        # Rounding to bfloat16, in which a GPU trains, leaves zero bytes, which compress well.
        self._array(weight.bfloat16())

    def _norm(self, norm: Norm) -> None:
        self._words("norm", len(norm.scale), "1e-20", 1, 1)
        for array in torch.zeros_like(norm.bias), torch.ones_like(norm.bias), norm.scale, norm.bias:
            self._array(array)
        self._activation(norm.activation)

    def _activation(self, activation: Activation) -> None:
        self._words("activation", activation.value)

    def _dense(self, dense: Dense, outputs: slice = slice(None)) -> None:
        weight = dense.weight[:, outputs]
        self._words("dense", *weight.shape)
        self._array(weight)
        if dense.bias is not None:
            self._words("bias", weight.shape[1])
            self._array(dense.bias[outputs])

    def _words(self, *words: object) -> None:
        self.data += "".join(f"{word}\n" for word in words).encode()

    def _array(self, values: Tensor) -> None:
        floats = values.detach().float().cpu().numpy().astype("<f4")
        self.data += b"@BIN@" + floats.tobytes() + b"\n"
