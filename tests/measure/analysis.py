"""Measures how soon an engine leaves a search for the next command, or its memory in a long one.

Usage: analysis.py stop|memory ENGINE [FLAG...]
"""

import random
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

TRIALS = 30
ANALYZE = "kata-analyze b 10"


@contextmanager
def started(command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as engine:
        ask(engine, "name")
        yield engine


def ask(engine, command):
    """Returns the seconds until the reply begins, which is after any running search has ended."""
    start = time.perf_counter()
    print(7, command, file=engine.stdin)
    for line in engine.stdout:
        if line.startswith("=7"):
            return time.perf_counter() - start
        if line.startswith("?"):
            sys.exit(line)
    sys.exit("The engine ended.")


def interrupt(engine, longest_wait):
    time.sleep(random.uniform(0, longest_wait))
    return ask(engine, "name")


def first_analysis(command):
    """An engine unpacks its weights when it first needs them, and cannot stop meanwhile."""
    with started(command) as engine:
        ask(engine, ANALYZE)
        return ask(engine, "name")


def analysis(engine):
    ask(engine, ANALYZE)
    return interrupt(engine, 1)


def pondering(engine):
    ask(engine, "clear_board")
    ask(engine, "genmove b")
    return interrupt(engine, 0.5)


def report(name, trial):
    waits = [1000 * trial() for _ in range(TRIALS)]
    print(f"{name}: median {statistics.median(waits):.1f} ms, most {max(waits):.1f} ms")


def stop(command):
    random.seed(1)
    report("first analysis", lambda: first_analysis(command))
    with started([*command, "--ponder", "--move-time", "0.1"]) as engine:
        report("pondering", lambda: pondering(engine))
        ask(engine, "clear_board")
        report("analysis", lambda: analysis(engine))


def memory(command):
    with started(command) as engine:
        # A line a minute fits in the pipe, which is not read until the end.
        ask(engine, "kata-analyze b 6000")
        for minute in range(1, 11):
            time.sleep(60)
            status = Path(f"/proc/{engine.pid}/status").read_text()
            peak = int(status.split("VmHWM:")[1].split()[0])
            print(f"minute {minute}: peak resident size {peak / 1024:.1f} MiB", flush=True)
        ask(engine, "name")


if __name__ == "__main__":
    measures = {"stop": stop, "memory": memory}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    measures[sys.argv[1]](sys.argv[2:])
