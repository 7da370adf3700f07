"""Measures the Connect 4 solver and `perfect`, for docs/reference/benchmarks.md.

Usage: connect4.py speed FILE COUNT COMMAND...   CPU seconds that each command takes for the first COUNT
                                                 positions, after checking its scores
       connect4.py audit PLAYER DIR...           judges PLAYER's every move after the openings, with BitBully

A command reads positions and prints a line for each, with the score first, or after the position.
"""

import collections
import json
import resource
import shlex
import subprocess
import sys


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command, positions):
    before = children_seconds()
    text = "".join(f"{moves}\n" for moves in positions)
    done = subprocess.run(shlex.split(command), input=text, capture_output=True, text=True, check=True)
    return children_seconds() - before, [row.split() for row in done.stdout.splitlines()]


def speed(path, count, *commands):
    with open(path) as file:
        positions, scores = zip(*[line.split() for line in file][: int(count)])
    for command in commands:
        start_up, _ = timed(command, [])
        seconds, rows = timed(command, positions)
        found = tuple(row[len(row) == 2 and row[0] == moves] for moves, row in zip(positions, rows))
        assert found == scores, f"{command} gave a wrong score"
        print(f"{1000 * (seconds - start_up) / len(positions):.4f} ms a position\t{command}", flush=True)


def audit(player, *folders):
    from bitbully import BitBully, Board

    judge, counts, lines = BitBully(), collections.Counter(), set()
    sign = lambda score: (score > 0) - (score < 0)
    for folder in folders:
        with open(f"{folder}/games.jsonl") as file:
            games = [json.loads(line) for line in file]
        for game in games:
            color = "black" if game["black"] == player else "white"
            result = {color: "won", None: "drawn"}.get(game["winner"], "lost")
            counts[f"as {color}: {result} by {game['reason']}"] += 1
            lines.add((color, *game["moves"]))
            board = Board()
            for number, vertex in enumerate(game["moves"]):
                column = ord(vertex[0]) - ord("A")
                if number >= game["opening_moves"] and ["black", "white"][number % 2] == color:
                    scores = judge.score_all_moves(board)
                    best = max(scores.values())
                    counts["moves"] += 1
                    counts["moves that let a result slip"] += sign(scores[column]) < sign(best)
                    counts["moves without the best score"] += scores[column] < best
                board.play(column)
    counts["different games"] = len(lines)
    for name, count in sorted(counts.items()):
        print(f"{count}\t{name}")


if __name__ == "__main__":
    {"speed": speed, "audit": audit}[sys.argv[1]](*sys.argv[2:])
