"""Evaluating positions with a network from a file."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from gonet import katago_reader, native
from gonet.hardware import Hardware
from gonet.labels import CLASSES, OFF_BOARD_LOGIT, SIDE, Labels, decode_values
from gonet.model import GLOBAL_FEATURES, Layer
from gonet.torch_backend import TorchBackend, stored_as_filters

POINTS_PER_BATCH = 3 * 132 * 128
"""Three tiles of 128 points for each of an H100's multiprocessors."""

_MIN_LOG_POLICY = -60


class Teacher:
    def __init__(self, path: Path, hardware: Hardware, precision: str = "float32") -> None:
        """`precision` is that of the engine's kernels. PyTorch's have their own."""
        self._hardware = hardware
        self._evaluator = native.Evaluator(path, precision) if hardware.is_native else None
        if hardware.is_native:
            self.header = katago_reader.read_header(path)
            return
        self._network = katago_reader.read(path).requires_grad_(False).to(hardware.device)
        self.header = self._network.header
        self._dtype = torch.float16 if hardware.is_gpu else torch.float32
        for layer in self._network.modules():
            if isinstance(layer, Layer):
                layer.weight.data = stored_as_filters(layer.weight, self._dtype)
        self._run_batch = hardware.replayed(hardware.compiled(self._evaluate))

    def batch_size(self, side: int) -> int | None:
        """The number of boards of a class in every batch, where kernels are made for one shape."""
        is_fixed = self._hardware.is_gpu or self._hardware.compiles
        return POINTS_PER_BATCH // side**2 if is_fixed else None

    def warm_up(self, sides: Iterable[int]) -> None:
        """Compiles for these classes of board, which only one thread at a time can do."""
        for side in filter(self.batch_size, sides):
            points = torch.ones(1, side, side, dtype=torch.int32)
            self._label_class(points, torch.zeros(1, GLOBAL_FEATURES))

    def label(self, points: Tensor, globals_: Tensor) -> Labels:
        if self._evaluator is not None:
            flat = self._evaluator.evaluate(points.numpy(), globals_.numpy())
            return Labels(points, globals_, *self._targets(*map(torch.from_numpy, flat)))
        count = len(points)
        targets = (
            torch.empty(count, 2, SIDE * SIDE + 1, dtype=torch.float16),
            torch.empty(count, 9),
            torch.empty(count, SIDE * SIDE, dtype=torch.int8),
        )
        longer = torch.maximum((points[:, 0] & 1).sum(1), (points[:, :, 0] & 1).sum(1))
        # Small boards go on a small canvas, which saves most of their work.
        for smaller, side in zip((0, *CLASSES), CLASSES, strict=False):
            rows = ((longer > smaller) & (longer <= side)).nonzero()[:, 0]
            if len(rows) > 0:
                found = self._label_class(points[rows, :side, :side], globals_[rows])
                for target, values in zip(targets, found, strict=True):
                    target[rows] = values
        return Labels(points, globals_, *targets)

    def _label_class(self, points: Tensor, globals_: Tensor) -> list[Tensor]:
        count = len(points)
        size = self.batch_size(points.shape[1]) or count
        # The last batch is filled up with repeats.
        rows = torch.arange(count + -count % size) % count
        inputs = (it[rows].to(self._hardware.device).split(size) for it in (points, globals_))
        batches = [self._run_batch(*batch) for batch in zip(*inputs, strict=True)]
        return [torch.cat(column)[:count].cpu() for column in zip(*batches, strict=True)]

    def _evaluate(self, points: Tensor, globals_: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        side, on_board = points.shape[1], (points & 1).flatten(1)
        outputs = self._network(globals_, TorchBackend(points, self._dtype))
        policies = outputs.logits[:, :2].expand(-1, 2, -1)
        is_off_board = _widen(on_board, side)[:, None] == 0
        logits = _widen(policies[..., :-1], side).masked_fill(is_off_board, OFF_BOARD_LOGIT)
        return self._targets(
            torch.cat([logits, policies[..., -1:]], 2),
            outputs.values,
            _widen(outputs.ownership.tanh() * on_board, side),
        )

    def _targets(
        self, logits: Tensor, values: Tensor, ownership: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        return (
            logits.view(-1, 2, SIDE * SIDE + 1).log_softmax(2).clamp(min=_MIN_LOG_POLICY).half(),
            decode_values(values.view(-1, 9), self.header),
            (127 * ownership.view(-1, SIDE * SIDE)).round().to(torch.int8),
        )


def _widen(x: Tensor, side: int) -> Tensor:
    square = x.reshape(*x.shape[:-1], side, side)
    return nn.functional.pad(square, (0, SIDE - side, 0, SIDE - side)).flatten(-2)
