"""Drawing batches from folders of labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gonet.hardware import Hardware
from gonet.labels import CLASSES, SIDE, Labels, concatenate, load_shard, shards_in

_UNSEEN_LOSS = 2.0
"""The loss that sets a label's priority until it has been trained on. The mean is about 1."""
_DRAWS_PER_BUFFER = 16
"""A buffer draws one row in this many at a time, since a draw reads every priority."""


def crop(labels: Labels, rows: int, columns: int) -> Labels:
    """Cuts labels down from the whole canvas to this many rows and columns."""
    points = torch.arange(SIDE * SIDE).view(SIDE, SIDE)[:rows, :columns]
    return _rearranged(labels, points.to(labels.points.device))


def transform(labels: Labels, symmetry: int) -> Labels:
    """Flips the whole canvas by bits 0 and 1, and transposes it by bit 2."""
    points = torch.arange(labels.points[0].numel(), device=labels.points.device)
    points = points.view(labels.points.shape[1:]).flip([it for it in (0, 1) if symmetry >> it & 1])
    return _rearranged(labels, points.T if symmetry & 4 else points)


def _rearranged(labels: Labels, points: Tensor) -> Labels:
    order = points.flatten()
    return labels._replace(
        points=labels.points.flatten(1)[:, order].view(-1, *points.shape),
        logits=torch.cat([labels.logits[..., order], labels.logits[..., -1:]], 2),
        ownership=labels.ownership[:, order],
    )


class ReplayBuffer:
    """Labels of one canvas size, with prioritised replay (Schaul and others, 2015).

    A label is drawn in proportion to its last loss. Nothing corrects for that, since games are lost
    by the few positions that a network gets badly wrong.
    """

    def __init__(self, device: torch.device) -> None:
        self._parts: list[Labels] = []
        self._losses = torch.empty(0, device=device)
        self._drawn = torch.empty(0, dtype=torch.int64, device=device)

    @property
    def rows(self) -> int:
        return len(self._losses)

    @property
    def labels(self) -> Labels:
        if len(self._parts) > 1:
            self._parts = [concatenate(self._parts)]
        return self._parts[0]

    def add(self, labels: Labels) -> None:
        self._parts.append(labels)
        self._losses = nn.functional.pad(self._losses, (0, labels.rows), value=_UNSEEN_LOSS)

    def draw(self, count: int) -> Tensor:
        while len(self._drawn) < count:
            # The largest of priority / exponential noise are a draw without replacement.
            keys = self._losses / torch.empty_like(self._losses).exponential_()
            rows = keys.topk(-(-self.rows // _DRAWS_PER_BUFFER), sorted=False).indices
            order = torch.randperm(len(rows), device=rows.device)
            self._drawn = torch.cat([self._drawn, rows[order]])
        rows, self._drawn = self._drawn[:count], self._drawn[count:]
        return rows

    def update_priorities(self, rows: Tensor, losses: Tensor) -> None:
        self._losses[rows] = losses.nan_to_num(0, 0).clamp(min=0)


class Batch(NamedTuple):
    labels: Labels
    buffer: ReplayBuffer
    rows: Tensor
    """Where the labels are in the buffer."""


class Dataset:
    """Labels by the canvas that they are trained on.

    For the engine's kernels that is the board itself. For PyTorch it is the square of the board's
    class, so that there are only three shapes to compile.
    """

    def __init__(self, folders: list[Path], hardware: Hardware) -> None:
        self._folders, self.hardware = folders, hardware
        self._loaded: set[Path] = set()
        self._buffers: dict[tuple[int, int], ReplayBuffer] = {}
        self.refresh()
        if not self._buffers:
            raise ValueError(f"there are no labels in {', '.join(map(str, folders))}")

    def refresh(self) -> None:
        """Takes in the shards that have been written since the last time."""
        for path in (path for folder in self._folders for path in shards_in(folder)):
            if path not in self._loaded:
                self._loaded.add(path)
                self._add(load_shard(path).to(self.hardware.device))

    def rows(self, side: int) -> int:
        return sum(buffer.rows for buffer in self._class(side).values())

    def batch(self, side: int, points: int) -> Batch:
        """Labels of one canvas size in a class, about `points` points in all, in one symmetry."""
        buffers = self._class(side)
        # A small canvas makes a long batch, so it is drawn less often.
        weights = [
            float(buffer.rows * rows * columns) for (rows, columns), buffer in buffers.items()
        ]
        (rows, columns), buffer = list(buffers.items())[int(torch.tensor(weights).multinomial(1))]
        drawn = buffer.draw(max(points // (rows * columns), 1))
        return Batch(
            transform(buffer.labels.select(drawn), int(torch.randint(8, ()))), buffer, drawn
        )

    def all_batches(self, side: int, positions: int) -> Iterator[Labels]:
        """Every label of a class once, in batches of at most `positions`."""
        for buffer in self._class(side).values():
            for first in range(0, buffer.rows, positions):
                yield buffer.labels.select(slice(first, first + positions))

    def _class(self, side: int) -> dict[tuple[int, int], ReplayBuffer]:
        return {size: buffer for size, buffer in self._buffers.items() if _class_of(size) == side}

    def _add(self, labels: Labels) -> None:
        canvases = labels.sizes()
        if not self.hardware.is_native:
            sides = canvases.new_tensor(CLASSES)
            canvases = sides[torch.bucketize(canvases.amax(1), sides)][:, None].expand(-1, 2)
        for rows, columns in canvases.unique(dim=0).tolist():
            chosen = labels.select((canvases[:, 0] == rows) & (canvases[:, 1] == columns))
            buffer = self._buffers.setdefault((rows, columns), ReplayBuffer(self.hardware.device))
            buffer.add(crop(chosen, rows, columns))


def _class_of(size: tuple[int, int]) -> int:
    return next(side for side in CLASSES if max(size) <= side)
