"""Fits a student to labels for a given time, and goes on from its checkpoint if it was stopped."""

import copy
import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import torch
from torch import Tensor, nn

from gonet import katago_reader, katago_writer, losses, student
from gonet.dataset import Batch, Dataset
from gonet.files import UNREADABLE, atomic_write
from gonet.hardware import Hardware
from gonet.labels import CLASSES, SIDE, Labels
from gonet.model import Network
from gonet.optimiser import Soap
from gonet.validation import describe, validate

_FORMAT = 1
_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.7
"""Over this last part of the run the learning rate falls to zero."""
_WEIGHT_DECAY = 0.04
_EMA_STEPS = 150
"""The exported network is an exponential moving average over about this many steps."""
_BOARDS_PER_CPU_PART = 24
"""Boards of 19x19. Fewer wait on the packing of weights, and more are no faster but less varied."""
_SECONDS_PER_CHECKPOINT = 60
_CHECKPOINTS_PER_VALIDATION = 10
_NAME = re.compile(r"plyboard-b\d+c\d+nbt-s(\d+)")


@dataclass(frozen=True)
class Settings:
    labels: list[Path]
    held_out: list[Path]
    out: Path
    force: bool
    """Whether a file at `out` that is not from this run may be replaced."""
    start: Path | None
    shape: student.Shape | None
    minutes: float
    rate: float
    batch: int
    """The batch size, in boards of 19x19 or as many points of smaller ones."""
    mix: tuple[list[float], list[float]]
    """The share of the batches that each class of board has, at the start and at the end."""
    threads: int
    hardware: Hardware
    seed: int

    @property
    def checkpoint(self) -> Path:
        return self.out.with_name(self.out.name + ".checkpoint")


@dataclass
class _Progress:
    seconds: float = 0.0
    steps: int = 0
    samples: int = 0
    """The samples trained on, with those of the network that the run started from."""


class Trainer:
    def __init__(self, settings: Settings) -> None:
        torch.manual_seed(settings.seed)
        self._settings = settings
        self._progress = _Progress()
        self._network = self._first_network().to(settings.hardware.device)
        self._average = copy.deepcopy(self._network).requires_grad_(False)
        self._parameters: list[Tensor] = list(self._network.parameters())
        self._optimiser = Soap(self._parameters, _WEIGHT_DECAY)
        if settings.checkpoint.exists():
            self._restore()
        if settings.out.exists() and not settings.force and not self._has_written_out():
            raise ValueError(
                f"{settings.out} exists, and is not from this run: choose another --out, with"
                " --from to train it further, or give --force to replace it"
            )
        torch.manual_seed(settings.seed + self._progress.samples)
        self._data = Dataset(settings.labels, settings.hardware)
        self._held_out = (
            Dataset(settings.held_out, settings.hardware) if settings.held_out else None
        )
        self._losses = settings.hardware.compiled(self._losses_of)
        self._backward = settings.hardware.replayed(self._losses_and_gradient)

    def run(self) -> None:
        settings = self._settings
        self._warm_up()
        checkpoints = 0
        began = monotonic() - self._progress.seconds
        with ThreadPoolExecutor(settings.threads) as pool:
            while self._fraction_done() < 1:
                self._run_to_checkpoint(pool, began)
                checkpoints += 1
                if self._held_out is not None and (
                    checkpoints % _CHECKPOINTS_PER_VALIDATION == 0 or self._fraction_done() >= 1
                ):
                    print(describe(validate(self._average, self._held_out)), flush=True)
                self._data.refresh()
        self._export()

    def _warm_up(self) -> None:
        """Compiles before the clock starts, so that the schedule of rates is spent on training."""
        if self._settings.hardware.compiles:
            for side in filter(self._data.rows, CLASSES):
                self._gradient(self._data.batch(side, self._points_per_part))
            self._data.refresh()

    @property
    def _parts(self) -> int:
        """A part of a batch has one size of board, so a step has at least two."""
        settings = self._settings
        in_cache = settings.batch // _BOARDS_PER_CPU_PART if settings.hardware.is_native else 0
        return max(settings.threads, in_cache, 2)

    @property
    def _points_per_part(self) -> int:
        return self._settings.batch * SIDE * SIDE // self._parts

    def _has_written_out(self) -> bool:
        """Whether the output is a network from this run's checkpoint or from an earlier one."""
        try:
            name = _NAME.fullmatch(katago_reader.read(self._settings.out).header.name)
        except ValueError:
            return False
        is_resumed = self._settings.checkpoint.exists()
        return is_resumed and name is not None and int(name[1]) <= self._progress.samples

    def _fraction_done(self) -> float:
        return self._progress.seconds / (60 * self._settings.minutes)

    def _run_to_checkpoint(self, pool: ThreadPoolExecutor, began: float) -> None:
        progress = self._progress
        before = copy.copy(progress)
        recent = []
        while (
            self._fraction_done() < 1
            and progress.seconds < before.seconds + _SECONDS_PER_CHECKPOINT
        ):
            recent.append(self._step(pool))
            progress.seconds = monotonic() - began
        loss = float(torch.stack(recent).nan_to_num(math.inf, math.inf).median())
        if not math.isfinite(loss):
            raise ValueError("training has diverged: go on from the checkpoint with a lower --rate")
        self._save()
        rate = (progress.samples - before.samples) / (progress.seconds - before.seconds)
        print(
            f"{progress.seconds / 60:.1f} of {self._settings.minutes:g} minutes,",
            f"{progress.samples} samples, {rate:.0f} a second, loss {loss:.3f}",
            flush=True,
        )

    def _step(self, pool: ThreadPoolExecutor) -> Tensor:
        settings = self._settings
        progress = self._progress
        done = self._fraction_done()
        sides = self._draw_classes(self._parts, done)
        parts = [self._data.batch(side, self._points_per_part) for side in sides]
        run = map if settings.threads == 1 else pool.map
        loss, gradient = (torch.stack(it) for it in zip(*run(self._gradient, parts), strict=True))
        # With gradients of unit length, an odd batch counts for no more than any other.
        gradient = nn.functional.normalize(gradient.sum(0), dim=0).nan_to_num()
        pieces = gradient.split([parameter.numel() for parameter in self._parameters])
        gradients = [it.view_as(like) for it, like in zip(pieces, self._parameters, strict=True)]

        progress.steps += 1
        progress.samples += sum(part.labels.rows for part in parts)
        schedule = min(progress.steps / _WARM_UP_STEPS, 1, (1 - done) / _DECAY_SHARE)
        self._optimiser.step(gradients, settings.rate * schedule)
        with torch.no_grad():
            weight = 1 / min(1 + progress.steps / 10, _EMA_STEPS)
            torch._foreach_lerp_(list(self._average.parameters()), self._parameters, weight)
        return loss.mean()

    def _draw_classes(self, count: int, done: float) -> list[int]:
        first, last = (torch.tensor(mix) / sum(mix) for mix in self._settings.mix)
        is_there = torch.tensor([self._data.rows(side) > 0 for side in CLASSES])
        weights = (first.lerp(last, done) + 1e-9) * is_there
        return [CLASSES[index] for index in weights.multinomial(count, replacement=True).tolist()]

    def _gradient(self, batch: Batch) -> tuple[Tensor, Tensor]:
        each, gradient = self._backward(*batch.labels)
        batch.buffer.update_priorities(batch.rows, each)
        return each.mean(), gradient

    def _losses_and_gradient(self, *columns: Tensor) -> tuple[Tensor, Tensor]:
        """Each position's loss, and the gradient of their mean as one vector."""
        each = self._losses(Labels(*columns))
        gradients = torch.autograd.grad(each.mean(), self._parameters)
        return each.detach(), torch.cat([gradient.flatten() for gradient in gradients])

    def _losses_of(self, labels: Labels) -> Tensor:
        outputs = self._network(labels.globals, self._settings.hardware.backend(labels.points))
        return losses.total(losses.measure(outputs, labels, self._network.header))

    def _first_network(self) -> Network:
        start, shape = self._settings.start, self._settings.shape
        if start is None:
            return student.create(shape or student.DEFAULT_SHAPE)
        network = katago_reader.read(start)
        name = _NAME.fullmatch(network.header.name)
        if name is None:
            raise ValueError(f"{start} was not made by this trainer")
        self._progress.samples, found = int(name[1]), student.Shape.of(network)
        if shape is not None and (shape[1:] != found[1:] or shape.blocks < found.blocks):
            raise ValueError(f"{start} has the shape {found}, and can only be given more blocks")
        student.add_soft_policy(network)
        student.deepen(network, (shape or found).blocks)
        return network

    def _export(self) -> None:
        shape = student.Shape.of(self._network)
        name = f"plyboard-b{shape.blocks}c{shape.trunk}nbt-s{self._progress.samples}"
        katago_writer.write(self._average, name, self._settings.out)

    def _save(self) -> None:
        with atomic_write(self._settings.checkpoint) as file:
            contents = {
                "format": _FORMAT,
                "start": self._network.header.name,
                "progress": vars(self._progress),
                "network": self._network.state_dict(),
                "average": self._average.state_dict(),
                "optimiser": self._optimiser.state(),
            }
            torch.save(contents, file)
        self._export()

    def _restore(self) -> None:
        path = self._settings.checkpoint
        try:
            contents = torch.load(path, map_location="cpu")
            if contents["format"] != _FORMAT:
                raise ValueError(f"{path} is from a later version of the trainer")
            if contents["start"] != self._network.header.name:
                raise ValueError(
                    f"{path} is of a run that began with another network: choose another --out"
                )
            self._network.load_state_dict(contents["network"])
            self._average.load_state_dict(contents["average"])
            self._optimiser.restore(contents["optimiser"])
            self._progress = _Progress(**contents["progress"])
        except UNREADABLE as error:
            raise ValueError(f"{path} is damaged, or is for a network of another shape") from error
        print(f"going on from {path}, at {self._progress.seconds / 60:.1f} minutes", flush=True)
