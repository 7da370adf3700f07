"""Writing a file so that a killed process leaves either the old one or the new one."""

import pickle
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

UNREADABLE = (
    RuntimeError,
    EOFError,
    LookupError,
    TypeError,
    AttributeError,
    pickle.PickleError,
    struct.error,
)
"""What comes of using a file that `torch.save` did not write, or wrote for something else."""


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".part")
    with partial.open("wb") as file:
        yield file
    partial.replace(path)
