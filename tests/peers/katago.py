"""Prints the network evaluations that KataGo's search makes in a CPU second, for `plyboard bench --peer`.

Usage: katago.py PROGRAM NETWORK SIZE PLAYOUTS
It searches the empty board on one thread, and reads the CPU time from Linux.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = """
rules = chinese
numSearchThreads = 1
numEigenThreadsPerModel = 1
logSearchInfo = true
logAllGTPCommunication = false
logToStderr = false
"""


def ask(engine, command):
    print(command, file=engine.stdin, flush=True)
    while engine.stdout.readline().strip():
        pass


def cpu_seconds(engine):
    fields = Path(f"/proc/{engine.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


program, network, size, playouts = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    config, log = Path(folder, "gtp.cfg"), Path(folder, "log")
    config.write_text(f"{SETTINGS}maxPlayouts = {playouts}\nlogFile = {log}\ndefaultBoardSize = {size}\n")
    command = [program, "gtp", "-model", network, "-config", config]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as engine:
        ask(engine, "clear_board")
        before = cpu_seconds(engine)
        ask(engine, "genmove black")
        seconds = cpu_seconds(engine) - before
    print(int(re.findall(r"NN rows: (\d+)", log.read_text())[-1]) / seconds)
