"""Reads KataGo's convolutional networks, of versions 8 to 16, from `.bin.gz` files."""

import gzip
import math
import re
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from gonet import native
from gonet.model import Activation, Block, Dense, GlobalPool, Header, Layer, Mlp, Network, Norm

_MAX_VERSION = 16
_WORD = re.compile(rb"\s*(\S+)")
_ARRAY = re.compile(rb"\s*@BIN@")
_MULTIPLIERS_BEFORE_13 = (20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 30.0)
"""The output scales that KataGo assumes for files older than version 13."""


def read(path: Path) -> Network:
    return _reader(path).network()


def read_header(path: Path) -> Header:
    """The header of any network that the engine reads, a transformer too."""
    return _reader(path).header()


def _reader(path: Path) -> "_Reader":
    # The engine's reader checks every size and names what is wrong, so this one checks nothing.
    native.Evaluator(path, "float32")
    data = path.read_bytes()
    return _Reader(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0
        self._version = 0

    def network(self) -> Network:
        header = self.header()
        if header.version > _MAX_VERSION:
            raise ValueError(f"{header.name} is too new for PyTorch: label with --device cpu")
        count = int(self._words(7 + 6 * (self._version >= 15))[1])
        stem = self._convolution(), self._dense()
        blocks = [self._block() for _ in range(count)]
        tip = self._norm()

        self._words(1)
        policy_weight, pool_weight = self._convolution(), self._convolution()
        pool = GlobalPool(self._norm(), self._dense())
        policy = self._layer()
        passes: Dense | Mlp
        if self._version >= 15:
            passes = Mlp(self._dense(biased=True), self._activation(), self._dense())
        else:
            passes = self._dense()

        self._words(1)
        value_weight, value_norm = self._convolution(), self._norm()
        hidden, activation = self._dense(biased=True), self._activation()
        weights, biases = zip(*[(self._matrix(), self._bias()) for _ in range(2)], strict=True)
        weight, bias = torch.cat(weights, 1), torch.cat(biases)
        # Version 8 lacks the last two outputs.
        missing = (0, 9 - len(bias))
        output = Dense(nn.functional.pad(weight, missing), nn.functional.pad(bias, missing))
        value = Mlp(hidden, activation, output), Layer(value_norm, self._convolution())
        heads = Layer(tip, torch.cat([policy_weight, pool_weight, value_weight], 3))
        return Network(header, stem, blocks, heads, (pool, policy, passes), value)

    def header(self) -> Header:
        name, version, _, _ = self._words(4)
        self._version = int(version)
        multipliers: tuple[float, ...] = _MULTIPLIERS_BEFORE_13
        if self._version >= 13:
            multipliers = tuple(map(float, self._words(7)))
        self._words(8 * (self._version >= 15))
        return Header(name, self._version, multipliers)

    def _block(self) -> Block:
        kind, _ = self._words(2)
        count = int(self._words(1)[0]) if kind == "nested_bottleneck_block" else 0
        norm, weight, pool = self._norm(), self._convolution(), None
        if kind == "gpool_block":
            weight = torch.cat([weight, self._convolution()], 3)
            pool = GlobalPool(self._norm(), self._dense())
        inner = [self._block() for _ in range(count)]
        return Block(Layer(norm, weight), self._layer(), pool, inner)

    def _layer(self) -> Layer:
        return Layer(self._norm(), self._convolution())

    def _convolution(self) -> Tensor:
        return self._array(*map(int, self._words(7)[1:5]))

    def _norm(self) -> Norm:
        _, count, epsilon, has_scale, has_bias = self._words(5)
        channels = int(count)
        mean, variance = self._array(channels), self._array(channels)
        scale = self._array(channels) if int(has_scale) else torch.ones(channels)
        bias = self._array(channels) if int(has_bias) else torch.zeros(channels)
        scale = scale / (variance + float(epsilon)).sqrt()
        return Norm(scale, bias - mean * scale, self._activation())

    def _activation(self) -> Activation:
        self._words(1)
        return Activation(self._words(1)[0]) if self._version >= 11 else Activation.RELU

    def _dense(self, *, biased: bool = False) -> Dense:
        return Dense(self._matrix(), self._bias() if biased else None)

    def _matrix(self) -> Tensor:
        return self._array(*map(int, self._words(3)[1:]))

    def _bias(self) -> Tensor:
        return self._array(int(self._words(2)[1]))

    def _words(self, count: int) -> list[str]:
        words = []
        for _ in range(count):
            match = _WORD.match(self._data, self._at)
            assert match is not None
            words.append(match[1].decode(errors="replace"))
            self._at = match.end()
        return words

    def _array(self, *shape: int) -> Tensor:
        count = math.prod(shape)
        marker = _ARRAY.match(self._data, self._at)
        if marker is None:
            return torch.tensor([float(word) for word in self._words(count)]).reshape(shape)
        self._at = marker.end() + 4 * count
        return torch.tensor(np.frombuffer(self._data, "<f4", count, marker.end())).reshape(shape)
