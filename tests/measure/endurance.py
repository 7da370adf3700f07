"""Plays many fast games under clocks, and sends many JSON queries, to a few long-lived engines.

Usage: endurance.py GAMES QUERIES FOLDER

The programs are taken from PATH, and the matches' results go into FOLDER. It fails on a forfeit, on
an engine that ends, on a reply that is lost or repeated, and if an engine's peak memory grows in
the second half of its work. It needs Linux, for the memory.
"""

import json
import random
import re
import shlex
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

HASH_MIB = 2
"""So little that tables and trees are full long before halfway."""
MAX_GROWTH_KIB = 2 * HASH_MIB * 1024
POLL_SECONDS = 0.05
CAPPED_CLOCK = "2+0.01"
"""Most games cap the time of a move, or there could not be so many."""
TIGHT_CLOCKS = {"cmd": "0.2+0.012", "nboard": "1"}
"""In the others only the clock limits a move. NBoard's protocol has it in whole seconds."""
TIGHT_SHARE = 0.005
MAX_PENDING_TURNS = 256
COLUMNS = "ABCDEFGHJKLMNOPQRST"
RULES = "chinese", "japanese", "tromp-taylor", "aga", "new-zealand"


@dataclass(frozen=True)
class Pairing:
    game: str
    size: str
    share: float
    protocol: str = "cmd"
    move_time: float = 0.0003

    def __str__(self) -> str:
        return f"{self.game}-{self.size}-{self.protocol}"


PAIRINGS = (
    Pairing("go", "7", 0.098, move_time=0.0006),
    Pairing("go", "19", 0.002, move_time=0.002),
    Pairing("othello", "8", 0.1),
    Pairing("othello", "8", 0.15, "nboard"),
    Pairing("connect4", "7x6", 0.25),
    Pairing("dots", "5", 0.1),
    Pairing("tictactoe", "3", 0.3),
)


@dataclass
class Outcome:
    count: int
    halfway_kib: int
    end_kib: int
    faults: Counter[str]

    def report(self, name: str) -> bool:
        """Prints a line, and returns whether all was well."""
        if self.end_kib > self.halfway_kib + MAX_GROWTH_KIB:
            self.faults["growth"] += 1
        faults = dict(+self.faults)
        print(name, self.count, self.halfway_kib, self.end_kib, faults or "", sep="\t", flush=True)
        return not faults


def peak_kib(process: int) -> int:
    """0 once the process has ended."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            return int(peak[1])
    return 0


def engines_of(match: int) -> Iterator[int]:
    """A match's child processes, without those that only watch over the engines."""
    with suppress(OSError):
        for listing in Path(f"/proc/{match}/task").glob("*/children"):
            for child in listing.read_text().split():
                if Path(f"/proc/{child}/comm").read_text().startswith("plyboard-"):
                    yield int(child)


def play(pairing: Pairing, games: int, is_tight: bool, out: Path) -> Outcome:
    cap = "" if is_tight else f" --move-time {pairing.move_time}"
    player = f"{pairing.protocol}:plyboard-{pairing.game} --threads 1 --hash {HASH_MIB}{cap}"
    flags = f"--size {pairing.size} --games {games} --random-moves 2 --name a --name b --no-sgf"
    clock = TIGHT_CLOCKS[pairing.protocol] if is_tight else CAPPED_CLOCK
    command = ["plyboard", "match", pairing.game, player, player, *shlex.split(flags)]
    command += ["--time", clock, "--fresh", "--out", str(out)]
    records = out / "games.jsonl"
    peaks: list[tuple[int, int]] = []
    engines: set[int] = set()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as match:
        while match.poll() is None:
            if records.exists() and (written := records.stat().st_size):
                running = set(engines_of(match.pid))
                engines |= running
                peaks.append((written, max(map(peak_kib, running), default=0)))
            time.sleep(POLL_SECONDS)
    if match.returncode != 0:
        sys.exit(f"This failed: {shlex.join(command)}")
    reasons = Counter(json.loads(line)["reason"] for line in records.read_text().splitlines())
    faults = Counter({it: reasons[it] for it in reasons.keys() - {"score", "resign"}})
    faults.update({"restart": len(engines) - 2, "unplayed": games - reasons.total()})
    half = records.stat().st_size / 2
    end = max((peak for _, peak in peaks), default=0)
    halfway = max((peak for written, peak in peaks if written <= half), default=end)
    return Outcome(reasons.total(), halfway, end, faults)


def random_query(number: int, rng: random.Random) -> tuple[dict[str, object], list[int]]:
    """A query, and its turns. No two stones touch, so every move is legal."""
    side = rng.choices((7, 9, 13, 19), (10, 10, 2, 1))[0]
    points = [f"{COLUMNS[x]}{y + 1}" for x in range(side) for y in range(x % 2, side, 2)]
    vertices = rng.sample(points, rng.randrange(len(points) // 2))
    turns = rng.sample(range(len(vertices) + 1), min(rng.choice((1, 1, 1, 3)), len(vertices) + 1))
    query = {
        "id": str(number),
        "boardXSize": side,
        "boardYSize": side,
        "rules": rng.choice(RULES),
        "moves": [["BW"[index % 2], vertex] for index, vertex in enumerate(vertices)],
        "analyzeTurns": turns,
        "maxVisits": rng.choice((1, 1, 2, 4, 8)),
        "priority": rng.randrange(3),
        "includeOwnership": rng.random() < 0.2,
        "includePolicy": rng.random() < 0.2,
    }
    return query, turns


def query(count: int) -> Outcome:
    """One query in fifty is terminated at once. Each of its turns still gets a final reply."""
    command = ["plyboard-go", "analysis", "--threads", "2", "--hash", str(HASH_MIB)]
    pipe = subprocess.PIPE
    engine = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
    assert engine.stdin
    owed: Counter[tuple[str, int]] = Counter()
    answered: Counter[tuple[str, int]] = Counter()
    faults: Counter[str] = Counter()
    room = threading.Semaphore(MAX_PENDING_TURNS)

    def read() -> None:
        for reply in map(json.loads, engine.stdout or ()):
            if "turnNumber" in reply:
                answered[reply["id"], reply["turnNumber"]] += 1
                room.release()
            elif "action" not in reply:
                faults[str(reply.get("error", reply.get("warning")))] += 1

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    rng, halfway = random.Random(1), 0
    for number in range(count):
        request, turns = random_query(number, rng)
        if not all(room.acquire(timeout=60) for _ in turns):
            engine.kill()
            sys.exit(f"The replies stopped at query {number}. {dict(faults)}")
        owed.update((str(number), turn) for turn in turns)
        print(json.dumps(request), file=engine.stdin, flush=True)
        if rng.random() < 0.02:
            terminate = {"id": "end", "action": "terminate", "terminateId": str(number)}
            print(json.dumps(terminate), file=engine.stdin, flush=True)
        if number == count // 2:
            halfway = peak_kib(engine.pid)
    end = peak_kib(engine.pid)
    engine.stdin.close()
    faults["crash"] = engine.wait() != 0
    reader.join()
    faults.update(lost=(owed - answered).total(), repeated=(answered - owed).total())
    return Outcome(count, halfway, end, faults)


def main(games: str, queries: str, folder: str) -> None:
    print("work", "count", "peak KiB halfway", "at the end", "faults", sep="\t")
    passed = [query(int(queries)).report("json")]
    for pairing in PAIRINGS:
        pairs = round(int(games) * pairing.share / 2)
        tight = round(pairs * TIGHT_SHARE)
        for kind, count in ("capped", pairs - tight), ("tight", tight):
            if count > 0:
                name = f"{pairing}-{kind}"
                outcome = play(pairing, 2 * count, kind == "tight", Path(folder, name))
                passed.append(outcome.report(name))
    sys.exit(not all(passed))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
