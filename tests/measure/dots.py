"""How long Dots-and-Boxes takes to solve, by the free edges of a 5x5 board.

usage: dots.py PLYBOARD GAMES.jsonl COUNT FREE_EDGES...

The positions are from the first COUNT games of a match. Each is solved by a new process, so on an
empty table, and timed by that process's CPU time.
"""

import json
import resource
import statistics
import subprocess
import sys

EDGES = 60


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_to_solve(program, moves):
    before = cpu_seconds()
    line = " ".join(moves) + "\n"
    subprocess.run([program, "solve", "dots"], input=line, text=True, check=True, capture_output=True)
    return cpu_seconds() - before


def main(program, path, count, *frees):
    with open(path) as file:
        games = [json.loads(line)["moves"] for line in file][: int(count)]
    print("free edges\tmedian\tlongest\twithin 0.1 s\twithin 1 s")
    for free in map(int, frees):
        times = [time_to_solve(program, moves[: EDGES - free]) for moves in games]
        within = [sum(time <= most for time in times) for most in (0.1, 1)]
        print(free, f"{statistics.median(times):.3f}", f"{max(times):.3f}", *within, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
