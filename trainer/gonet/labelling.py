"""Makes positions, has the teacher label them, and writes them as shards."""

import tarfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from gonet import native
from gonet.files import atomic_write
from gonet.labels import CLASSES, LEAD, SIDE, Labels, concatenate, load_shard, save_shard, shards_in
from gonet.model import GLOBAL_FEATURES
from gonet.teacher import Teacher

_SECONDS_PER_SHARD = 30
_ADVANTAGE_SHARE = 0.1
"""The share of the labels in which one side is said to be the stronger."""
_MAX_DOUBLINGS = 3
_HAS_ADVANTAGE, _HALF_ADVANTAGE = 15, 16
"""The global features for KataGo's playout doubling advantage."""


@dataclass(frozen=True)
class Settings:
    folder: Path
    count: int
    """The labels that the folder is to have in the end."""
    sides: list[int]
    """The class of board of each of a thread's samplers."""
    held_out: bool
    threads: int
    seed: int


def read_records(paths: list[Path]) -> native.Records:
    """Reads games from SGF files, folders of them and tar archives."""
    records = native.Records([contents for path in paths for contents in _sgf_files(path)])
    if paths and len(records) == 0:
        raise ValueError("the records hold no game of Go on 9x9, 13x13 or 19x19")
    return records


def _sgf_files(path: Path) -> Iterator[bytes]:
    if path.is_dir():
        yield from (it.read_bytes() for it in path.rglob("*.[sS][gG][fF]"))
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as archive:
            files = (archive.extractfile(it) for it in archive if it.name.lower().endswith(".sgf"))
            yield from (file.read() for file in files if file is not None)
    else:
        yield path.read_bytes()


class Labeller:
    """Fills a folder with labels. Existing shards count, and the new ones get other seeds."""

    def __init__(
        self, teacher: Teacher, actor: Teacher | None, records: native.Records, settings: Settings
    ) -> None:
        self._teacher, self._actor, self._records = teacher, actor, records
        self._settings = settings
        shards = shards_in(settings.folder)
        self._first_shard = self._next_shard = int(shards[-1].stem) + 1 if shards else 0
        self._at_start = self._count = sum(load_shard(path).rows for path in shards)
        self._claim_folder()
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._began = time.monotonic()

    def run(self) -> None:
        for network in filter(None, [self._teacher, self._actor]):
            network.warm_up(set(self._settings.sides))
        with ThreadPoolExecutor(self._settings.threads) as pool:
            try:
                threads = range(self._settings.threads)
                for work in as_completed([pool.submit(self._work, it) for it in threads]):
                    work.result()
            finally:
                self._stop.set()

    def _claim_folder(self) -> None:
        path, name = self._settings.folder / "teacher.txt", self._teacher.header.name
        if not path.exists():
            with atomic_write(path) as file:
                file.write(name.encode())
        elif (other := path.read_text(encoding="utf-8")) != name:
            raise ValueError(f"{path.parent} has the labels of {other}: choose another --out")

    def _work(self, thread: int) -> None:
        settings = self._settings
        seed = (settings.seed << 32) + (self._first_shard << 10) + thread
        samplers = native.Samplers(
            self._records, settings.sides, seed, settings.held_out, self._actor is not None
        )
        generator = torch.Generator().manual_seed(hash((settings.seed, self._first_shard, thread)))
        while self._is_wanted():
            parts, due = [], time.monotonic() + _SECONDS_PER_SHARD
            while self._is_wanted() and time.monotonic() < due:
                parts.append(self._step(samplers, generator))
                with self._lock:
                    self._count += parts[-1].rows
            if parts:
                self._save(concatenate(parts))

    def _is_wanted(self) -> bool:
        return self._count < self._settings.count and not self._stop.is_set()

    def _step(self, samplers: native.Samplers, generator: torch.Generator) -> Labels:
        points, globals_, is_label = (torch.from_numpy(it) for it in samplers.positions())
        points, globals_ = points.view(-1, SIDE, SIDE), globals_.view(-1, GLOBAL_FEATURES)
        if self._actor is not None:
            rows = (~is_label).nonzero()[:, 0]
            _advance(samplers, rows, self._actor.label(points[rows], globals_[rows]))
        rows = self._whole_batches(is_label)
        labels = self._teacher.label(points[rows], _with_advantages(globals_[rows], generator))
        _advance(samplers, rows, labels)
        # Half precision on a GPU can overflow.
        return labels.select(labels.values.isfinite().all(1) & labels.logits.isfinite().all((1, 2)))

    def _whole_batches(self, is_label: Tensor) -> Tensor:
        """The samplers to label now. Those that would leave a further batch part empty wait."""
        sides, chosen = torch.tensor(self._settings.sides), []
        for side in CLASSES:
            rows = (is_label & (sides == side)).nonzero()[:, 0]
            size = self._teacher.batch_size(side) or 1
            chosen.append(rows[: max(len(rows) // size, 1) * size])
        return torch.cat(chosen)

    def _save(self, labels: Labels) -> None:
        with self._lock:
            save_shard(labels, self._settings.folder / f"{self._next_shard:06}.pt")
            self._next_shard += 1
            rate = (self._count - self._at_start) / (time.monotonic() - self._began)
            print(
                f"{self._count} of {self._settings.count} labels, {rate:.0f} a second", flush=True
            )


def _advance(samplers: native.Samplers, rows: Tensor, evaluations: Labels) -> None:
    samplers.advance(
        rows.tolist(),
        evaluations.logits[:, 0].float().nan_to_num().contiguous().numpy(),
        evaluations.values[:, LEAD].nan_to_num().tolist(),
        _certainty(evaluations).tolist(),
    )


def _with_advantages(globals_: Tensor, generator: torch.Generator) -> Tensor:
    """Gives some positions a playout doubling advantage, so that the student learns its effect."""
    chance, amount = torch.rand(2, len(globals_), generator=generator)
    has_advantage = (chance < _ADVANTAGE_SHARE).float()
    varied = globals_.clone()
    varied[:, _HAS_ADVANTAGE] = has_advantage
    varied[:, _HALF_ADVANTAGE] = has_advantage * _MAX_DOUBLINGS * (amount - 0.5)
    return varied


def _certainty(labels: Labels) -> Tensor:
    return labels.ownership.abs().sum(1) / (127 * (labels.points & 1).sum((1, 2)))
