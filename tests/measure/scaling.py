"""Measures how CPU time and peak memory grow when an input grows tenfold.

Usage: scaling.py PLYBOARD [CASE...]

The engines are beside PLYBOARD. On Linux a program's peak starts from this script's own.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

GO = "plyboard-go --size 9 --strategy random"
MATCH = "plyboard match tictactoe random random --no-sgf --games"
OPENINGS = "plyboard match go random random --size 9 --games 2 --out out --openings input"
TRAIN = "plyboard train genetic othello --fitness agreement --generations 1 --trials 2 --depth 1"
POINTS = list(itertools.product(range(9), repeat=2))


def moves(count, spell):
    """A legal game of any length: one side fills the board, and the other captures it all."""
    points = itertools.islice(itertools.cycle(POINTS[:-1] + POINTS[:0:-1]), count)
    return (spell("BW"[index // 80 % 2], *point) for index, point in enumerate(points))


def gtp(color, column, row):
    return f"{color} {'ABCDEFGHJ'[column]}{row + 1}"


def sgf(color, column, row):
    return f";{color}[{'abcdefghi'[column]}{'abcdefghi'[row]}]"


def games(count, spell, form):
    """Games of 20 moves, with each side on its own part of the board."""
    for _ in range(count):
        pairs = zip(random.sample(POINTS[:36], 10), random.sample(POINTS[45:], 10))
        yield form.format(" ".join(f"{spell('B', *b)} {spell('W', *w)}" for b, w in pairs))


def folders(count, flags):
    return (f"{MATCH} 2 --out out/{number} {flags(number)}" for number in range(1, count + 1))


collection = lambda n: games(n, sgf, "(;SZ[9]{})")
record = lambda n: itertools.chain(["(;SZ[9]"], moves(n, sgf), ")")
each = lambda command, n: moves(n, lambda *move: f"{command} {gtp(*move)}")
# The smaller N, and for any N: the lines of the file `input`, and commands. The last is measured.
CASES = {
    "move-lists": (10_000, lambda n: (games(n, lambda *it: gtp(*it)[2:], "{}"), [OPENINGS])),
    "sgf-openings": (5000, lambda n: (collection(n), [OPENINGS])),
    "collection": (40_000, lambda n: (collection(n), [f"echo loadsgf input | {GO}"])),
    "experts": (50_000, lambda n: (itertools.repeat("f5d6c3d3c4f4f6f3", n), [f"{TRAIN} --experts input --out out"])),
    "play": (10_000, lambda n: (each("play", n), [f"{GO} < input"])),
    "undo": (10_000, lambda n: (itertools.chain(each("play", n), ["undo"] * n), [f"{GO} < input"])),
    "sequence": (10_000, lambda n: (moves(n, gtp), [f"(printf 'gogui-play_sequence '; paste -sd' ' input) | {GO}"])),
    "sequences": (2000, lambda n: (each("gogui-play_sequence", n), [f"{GO} < input"])),
    "loadsgf": (10_000, lambda n: (record(n), [f"echo loadsgf input | {GO}"])),
    "printsgf": (10_000, lambda n: (itertools.chain(each("play", n), ["printsgf"] * 20), [f"{GO} < input"])),
    "solve": (20_000, lambda n: (itertools.repeat("4453", n), ["plyboard solve connect4 input"])),
    "report": (10_000, lambda n: ([], [f"{MATCH} {n} --out out", "plyboard report out"])),
    "resume": (10_000, lambda n: ([], [f"{MATCH} {n} --out out", f"{MATCH} {n + 2} --out out"])),
    "shards": (40, lambda n: ([], [*folders(n, lambda k: f"--games {2 * n} --shard {k}/{n}"), "plyboard report out"])),
    "folders": (40, lambda n: ([], [*folders(n, lambda k: f"--seed {k}"), "plyboard report out"])),
}


def measure(lines, commands):
    """The CPU seconds and the peak MiB of the last command."""
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "input").open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        for command in commands:
            with tempfile.TemporaryFile() as log:
                child = subprocess.Popen(command, shell=True, cwd=folder, stdout=log, stderr=log)
                _, child.returncode, usage = os.wait4(child.pid, 0)
                log.seek(0)
                if child.returncode or any(line.startswith(b"?") for line in log):
                    sys.exit(f"This failed: {command}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(program, *names):
    os.environ["PATH"] = f"{Path(program).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    random.seed(1)
    print("case\tN\tseconds\tat 10N\tratio\tMiB\tat 10N")
    for name in names or CASES:
        count, case = CASES[name]
        (time, peak), (later_time, later_peak) = (measure(*case(n)) for n in (count, 10 * count))
        figures = f"{time:.3f}\t{later_time:.3f}\t{later_time / time:.1f}\t{peak:.0f}\t{later_peak:.0f}"
        print(name, count, figures, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
