"""Describes the mistakes that `plyboard review` finds in games of Go on 19x19.

Usage: ranks.py NODES RECORD...

Each SGF file is reviewed with NODES simulations a position. For each player's name it prints the
points lost a move, and how many of its mistakes were on the first line, in its own eye or a pass.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from review import COLUMNS, reviewed

from gtp import Engine

MIN_MISTAKE = 5
"""The loss, in points, from which `review` calls a move a mistake."""
OPENING_MOVES = 100


def neighbours(vertex: str) -> set[str]:
    column, row = COLUMNS.index(vertex[0]), int(vertex[1:]) - 1
    around = (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)
    on_board = range(len(COLUMNS))
    return {f"{COLUMNS[x]}{y + 1}" for x, y in around if x in on_board and y in on_board}


def stones_of(color: str, board: str) -> set[str]:
    """The vertices of one side's stones in the reply to `showboard`."""
    mark = "X" if color == "black" else "O"
    rows = re.findall(r"(\d+) ((?:[.XO] )+)", board)
    points = ((row, *it) for row, cells in rows for it in zip(COLUMNS, cells.split(), strict=True))
    return {column + row for row, column, cell in points if cell == mark}


def kind_of(vertex: str, own_stones: set[str]) -> str:
    if vertex == "pass":
        return "pass"
    if neighbours(vertex) <= own_stones:
        return "own eye"
    return "first line" if len(neighbours(vertex)) < 4 else "other"


def main(nodes: str, *records: str) -> None:
    engine = Engine("plyboard-go")
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    losses: defaultdict[str, float] = defaultdict(float)
    for record in records:
        review = reviewed("go", Path(record), flags=["--nodes", nodes])
        for move in review["moves"]:
            player = review[move["color"]]["player"]
            engine.ask(f"loadsgf {record} {move['number']}")
            kind = kind_of(move["move"], stones_of(move["color"], engine.ask("showboard")))
            losses[player] += move["loss"]
            counts[player]["moves"] += 1
            if move["number"] <= OPENING_MOVES:
                counts[player].update(["opening moves", f"opening moves, {kind}"])
            if move["loss"] >= MIN_MISTAKE:
                counts[player].update(["mistakes", f"mistakes, {kind}"])
    for player, count in counts.items():
        print(f"{player}: {losses[player] / count['moves']:.2f} points lost a move")
        for name, number in sorted(count.items()):
            print(f"  {name}: {number}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
