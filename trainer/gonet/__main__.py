"""The command line: `python -m gonet label|train|judge`."""

import argparse
import math
import os
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

import torch

from gonet import katago_reader, labelling, student, training, validation
from gonet.dataset import Dataset
from gonet.hardware import CUDA, NATIVE, TORCH_CPU, Hardware
from gonet.labels import CLASSES
from gonet.native_backend import LANES
from gonet.teacher import POINTS_PER_BATCH, Teacher

_MAX_BLOCKS, _MAX_CHANNELS = 40, 1024
_PRECISIONS = ("float32", "int16", "int8")
_HARDWARE = {"cpu": NATIVE, "torch-cpu": TORCH_CPU, "cuda": CUDA}


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return float(text)


def _up_to(maximum: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not 0 < int(text) <= maximum:
            raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {maximum}")
        return int(text)

    return count


def _mix(text: str) -> list[float]:
    shares = [float(word) for word in text.split(",")]
    if len(shares) != len(CLASSES) or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise argparse.ArgumentTypeError("expected three shares, for 9x9, 13x13 and 19x19")
    return shares


def _shape(text: str) -> student.Shape:
    blocks, *widths = (int(word) for word in text.split(","))
    is_sound = all(width % LANES == 0 and LANES < width <= _MAX_CHANNELS for width in widths)
    if len(widths) != 2 or not is_sound or not 0 < blocks <= _MAX_BLOCKS:
        raise argparse.ArgumentTypeError(
            f"expected up to {_MAX_BLOCKS} blocks and two widths, which are multiples of {LANES}"
            f" from {2 * LANES} to {_MAX_CHANNELS}, as in {student.DEFAULT_SHAPE}"
        )
    return student.Shape(blocks, *widths)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("gonet", description="Trains Plyboard's Go network.")
    commands = parser.add_subparsers(required=True)

    def command(run: Callable[[argparse.Namespace], None]) -> Callable[..., object]:
        sub = commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        sub.add_argument("--device", choices=_HARDWARE, help="cuda if there is a GPU, else cpu")
        cores = min(os.cpu_count() or 1, 4)
        sub.add_argument("--threads", type=_up_to(256), default=cores, help="the cores, up to 4")
        sub.add_argument("--seed", type=_up_to(2**31), default=1)
        sub.add_argument("--compile", action="store_true", help="use torch.compile, on a GPU")
        return sub.add_argument

    add = command(_label)
    add("teacher", type=Path, help="a KataGo network")
    add("--out", type=Path, required=True, help="the folder for the shards")
    add("--count", type=_up_to(10**9), required=True, help="the labels that it is to hold")
    add("--records", type=Path, nargs="+", default=[], help="SGF files, folders or tar archives")
    add("--actor", type=Path, help="a small network that makes moves between the labels")
    add("--mix", type=_mix, default="3,1,4", help="the shares of 9x9, 13x13 and 19x19")
    add(
        "--precision", choices=_PRECISIONS, default="int16", help="the teacher's, on the cpu device"
    )
    add("--held-out", action="store_true", help="use the records and seeds kept for judging")

    add = command(_train)
    add("labels", type=Path, nargs="+", help="folders of shards, which may still be growing")
    add("--out", type=Path, required=True, help="the network, with its checkpoint beside it")
    add("--force", action="store_true", help="replace a file at --out that is not from this run")
    add("--minutes", type=_positive, required=True, help="the length of the whole run")
    add("--held-out", type=Path, nargs="+", default=[], help="folders of shards to judge by")
    add("--from", type=Path, dest="start", help="a network to go on from, in place of a random one")
    add("--shape", type=_shape, help="blocks, trunk width and bottleneck width")
    add("--rate", type=_positive, default=2.5e-3, help="the highest learning rate")
    add("--batch", type=_up_to(65536), help="in 19x19 boards: 32 on a CPU, 1024 on a GPU")
    add("--mix", type=_mix, default="1,1,6", help="the shares of time for 9x9, 13x13 and 19x19")
    add("--first-mix", type=_mix, help="the shares at the start, which then move towards --mix")

    add = command(_judge)
    add("networks", type=Path, nargs="+", help="ours or KataGo's")
    add("--held-out", type=Path, nargs="+", required=True, help="folders of shards")
    return parser


def _hardware(flags: argparse.Namespace) -> Hardware:
    has_gpu = torch.cuda.is_available()
    if flags.device == "cuda" and not has_gpu:
        raise ValueError("PyTorch finds no GPU")
    hardware = _HARDWARE[flags.device or ("cuda" if has_gpu else "cpu")]
    return hardware._replace(compiles=flags.compile and not hardware.is_native)


def _label(flags: argparse.Namespace) -> None:
    """Make varied positions and have a teacher label them."""
    hardware = _hardware(flags)
    teacher = Teacher(flags.teacher, hardware, flags.precision)
    actor = None if flags.actor is None else Teacher(flags.actor, hardware, "int8")
    # A GPU needs large batches, but each sampler must get well past the start of a game.
    shares = [(side, it / sum(flags.mix)) for side, it in zip(CLASSES, flags.mix, strict=True)]
    most = 5 * POINTS_PER_BATCH / sum(side**2 * share for side, share in shares)
    samplers = max(min(flags.count / (100 * flags.threads), most) if hardware.is_gpu else 0, 48)
    sides = [side for side, share in shares for _ in range(round(samplers * share))]
    settings = labelling.Settings(
        flags.out, flags.count, sides, flags.held_out, flags.threads, flags.seed
    )
    labelling.Labeller(teacher, actor, labelling.read_records(flags.records), settings).run()


def _train(flags: argparse.Namespace) -> None:
    """Fit a network to labels. The same command goes on with a run that was stopped."""
    hardware = _hardware(flags)
    settings = training.Settings(
        labels=flags.labels,
        held_out=flags.held_out,
        out=flags.out,
        force=flags.force,
        start=flags.start,
        shape=flags.shape,
        minutes=flags.minutes,
        rate=flags.rate,
        batch=flags.batch or (1024 if hardware.is_gpu else 32),
        mix=(flags.first_mix or flags.mix, flags.mix),
        threads=1 if hardware.is_gpu else flags.threads,
        hardware=hardware,
        seed=flags.seed,
    )
    training.Trainer(settings).run()


def _judge(flags: argparse.Namespace) -> None:
    """Compare networks with the teacher, on held-out labels."""
    # The engine's training kernels do not take every shape that KataGo has trained.
    hardware = CUDA if _hardware(flags).is_gpu else TORCH_CPU
    data = Dataset(flags.held_out, hardware)
    for path in flags.networks:
        network = katago_reader.read(path).to(hardware.device)
        print(path, validation.describe(validation.validate(network, data)), sep="\n", flush=True)


def main(arguments: list[str] | None = None) -> None:
    flags = _parser().parse_args(arguments)
    # The threads are the trainer's own, each with a batch to itself.
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("high" if torch.cuda.is_available() else "highest")
    torch.backends.cudnn.benchmark = True
    try:
        flags.run(flags)
    except (OSError, EOFError, ValueError, tarfile.TarError) as error:
        sys.exit(f"gonet: {error}")
    except KeyboardInterrupt:
        sys.exit("gonet: stopped, and the same command goes on")


if __name__ == "__main__":
    main()
