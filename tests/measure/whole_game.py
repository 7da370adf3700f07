"""Times the analysis of a game through KataGo's JSON protocol, in our engine and in KataGo's.

Usage: whole_game.py OURS KATAGO NETWORK RECORD THREADS [MOVES]

RECORD is an even game on 19x19, as SGF without variations. The positions after its first MOVES
moves (200) get 50 visits each. Both programs are held to the same THREADS cores, which needs Linux.
Their start is not timed. KataGo first tries several settings on part of the game, and keeps the
fastest. Its CPU build has a fixed batch size, and ignores nnMaxBatchSize.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

VISITS = 50
ROUNDS = 3
# The settings are tried on every so many positions.
TRIAL_STEP = 8
COLUMNS = "ABCDEFGHJKLMNOPQRST"


@dataclass(frozen=True)
class Engine:
    program: str
    network: str
    config: str

    def seconds(self, moves: list[tuple[str, str]], step: int = 1) -> float:
        """A new process each time, so that nothing is in its cache."""
        turns = list(range(1, len(moves) + 1, step))
        board = {"rules": "japanese", "komi": 6.5, "boardXSize": 19, "boardYSize": 19}
        warm_up = {"id": "start", "moves": [], "maxVisits": 1, **board}
        game = {"id": "game", "moves": moves, "analyzeTurns": turns, "maxVisits": VISITS, **board}
        with tempfile.NamedTemporaryFile("w", suffix=".cfg") as file:
            print(self.config.replace(",", "\n"), file=file, flush=True)
            command = [self.program, "analysis", "-model", self.network, "-config", file.name]
            pipe = subprocess.PIPE
            with subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
            ) as process:
                ask(process, warm_up, 1)
                start = time.perf_counter()
                visits = ask(process, game, len(turns))
                seconds = time.perf_counter() - start
        if min(visits) < VISITS:
            sys.exit(f"{self.program} gave a position only {min(visits)} visits.")
        return seconds


def ask(process: subprocess.Popen[str], query: object, results: int) -> list[int]:
    """Returns the visits of each result."""
    assert process.stdout
    print(json.dumps(query), file=process.stdin, flush=True)
    visits = []
    for _ in range(results):
        line = process.stdout.readline()
        if "rootInfo" not in line:
            sys.exit(line or "The engine ended.")
        visits.append(json.loads(line)["rootInfo"]["visits"])
    return visits


def read_moves(record: Path, count: int) -> list[tuple[str, str]]:
    found = re.findall(r";\s*([BW])\[([a-s])([a-s])\]", record.read_text(errors="replace"))
    if len(found) < count:
        sys.exit(f"{record} has only {len(found)} moves.")
    a = ord("a")
    return [(side, f"{COLUMNS[ord(x) - a]}{19 - (ord(y) - a)}") for side, x, y in found[:count]]


def fastest_katago(
    program: str, network: str, threads: int, moves: list[tuple[str, str]]
) -> Engine:
    """More searches than cores keep its network's threads busy, and fill their batches."""
    trials = {}
    for positions, searchers in [(1, 1), (2, 1), (4, 1), (8, 1), (1, 2), (2, 2)]:
        config = (
            f"numAnalysisThreads={positions * threads},numSearchThreads={searchers},"
            f"numEigenThreadsPerModel={threads}"
        )
        engine = Engine(program, network, config)
        trials[engine] = engine.seconds(moves, TRIAL_STEP)
        print(f"trial: {trials[engine]:.2f} s\t{config}", flush=True)
    return min(trials, key=trials.__getitem__)


def main(
    ours: str, katago: str, network: str, record: str, threads: str, count: str = "200"
) -> None:
    cores = sorted(os.sched_getaffinity(0))[: int(threads)]
    if len(cores) < int(threads):
        sys.exit(f"There are only {len(cores)} cores.")
    os.sched_setaffinity(0, cores)
    moves = read_moves(Path(record), int(count))
    engines = [
        Engine(ours, network, f"numAnalysisThreads={threads},numSearchThreads=1"),
        fastest_katago(katago, network, len(cores), moves),
    ]
    rounds = [[engine.seconds(moves) for engine in engines] for _ in range(ROUNDS)]
    medians = []
    for engine, seconds in zip(engines, zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(seconds))
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{medians[-1]:.2f} s ({spread})\t{engine.program}\t{engine.config}")
    print(f"{medians[1] / medians[0]:.2f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) not in (6, 7):
        sys.exit(__doc__)
    main(*sys.argv[1:])
