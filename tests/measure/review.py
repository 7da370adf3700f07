"""Checks `plyboard review`, with its defaults, against other judges.

Usage: review.py connect4 FILE          BitBully judges each move from the eighth on
       review.py othello FILE EDAX      Edax judges each move with 20 empties or fewer
       review.py plant RECORDS SMALL LARGE DIR
       review.py find DIR

FILE has a game on each line. `plant` writes 20 professional games from the folder RECORDS, each
with one blunder, half of them in decided positions. The blunder is the move that looks most natural
to the KataGo network SMALL, of those that it finds to lose 10 points, and the network LARGE has to
agree on the loss. SMALL then plays on. `find` counts the blunders that a review lists.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from gtp import Engine

BLUNDERS = 20
MIN_LOSS = 10
DECIDED = 0.03
"""A side with a lower win rate has as good as lost."""
TRIED_MOVES = 20
MOVES_AFTER_BLUNDER = 30
COLUMNS = "ABCDEFGHJKLMNOPQRST"


def reviewed(game: str, path: Path, number: int = 1, flags: Iterable[str] = ()) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        command = [
            "plyboard",
            "review",
            game,
            str(path),
            f"--game={number}",
            "--json",
            "--out",
            out,
            *flags,
        ]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, check=True)
        return {**json.loads(done.stdout), "seconds": time.perf_counter() - start}


def compare(game: str, path: Path, losses_of: Callable[[list[str]], dict[int, int]]) -> None:
    """`losses_of` judges a game's moves, and returns the losses of some by their indexes."""
    moves = wrong = 0
    seconds = []
    for number in range(1, len(path.read_text(encoding="utf-8").splitlines()) + 1):
        review = reviewed(game, path, number)
        seconds.append(review["seconds"])
        for index, loss in losses_of([it["move"] for it in review["moves"]]).items():
            ours = review["moves"][index]
            moves, wrong = moves + 1, wrong + (ours["loss"] != loss or not ours["exact"])
    print(f"{wrong} of {moves} losses in {len(seconds)} games differ.")
    print(f"A game took {min(seconds):.1f} to {max(seconds):.1f} s.")


def bitbully_losses(moves: list[str]) -> dict[int, int]:
    from bitbully import BitBully, Board

    judge, columns = BitBully(), [COLUMNS.index(move[0]) for move in moves]
    scores = {it: judge.score_all_moves(Board(columns[:it])) for it in range(7, len(moves))}
    return {it: max(values.values()) - values[columns[it]] for it, values in scores.items()}


def edax_losses(edax: Path, moves: list[str]) -> dict[int, int]:
    board = Engine("plyboard-othello")
    positions = []
    for move in moves:
        color = board.ask("gogui-rules_side_to_move")
        cells = "".join(
            reversed(re.findall(r"\S{8}", board.ask("gogui-rules_board").replace(" ", "")))
        )
        positions.append((cells.replace(".", "-"), "X" if color == "black" else "O"))
        board.ask(f"play {color} {move}")
    with tempfile.NamedTemporaryFile("w") as file:
        print(
            *(f"{cells} {side};" for cells, side in positions[40:]), sep="\n", file=file, flush=True
        )
        command = [str(edax), "-solve", file.name, "-l", "60", "-n", "1", "-book-usage", "off"]
        done = subprocess.run(command, cwd=edax.parent, capture_output=True, text=True, check=True)
    scores = map(int, re.findall(r"^ *\d+\| *\d+ +([+-]\d+)", done.stdout, re.MULTILINE))
    signs = [1 if side == "X" else -1 for _, side in positions[40:]]
    final = float(board.ask("final_score").replace("B", "").replace("W+", "-"))
    for_black = [*(sign * score for sign, score in zip(signs, scores, strict=True)), int(final)]
    return {40 + it: sign * (for_black[it] - for_black[it + 1]) for it, sign in enumerate(signs)}


def value(engine: Engine, color: str) -> tuple[float, float]:
    """The win rate and the lead of the side to move."""
    best = engine.best("kata-search_analyze", color)
    return float(best["winrate"]), float(best["scoreLead"])


def is_decided(win_rate: float) -> bool:
    return min(win_rate, 1 - win_rate) < DECIDED


def loss_of(engine: Engine, color: str, move: str, lead: float) -> float:
    engine.ask(f"play {color} {move}")
    _, other_lead = value(engine, "W" if color == "B" else "B")
    engine.ask("undo")
    return lead + other_lead


def natural_moves(engine: Engine) -> list[str]:
    policy = engine.ask("kata-raw-nn 0").partition(" policy ")[2].split()[: len(COLUMNS) ** 2]
    priors = [(float(it), point) for point, it in enumerate(policy) if it != "NAN"]
    points = [divmod(point, len(COLUMNS)) for _, point in sorted(priors, reverse=True)]
    return [f"{COLUMNS[column]}{len(COLUMNS) - row}" for row, column in points[:TRIED_MOVES]]


def plant(records: Path, small_network: str, large_network: str, out: Path) -> None:
    small = Engine("plyboard-go", "--weights", small_network, "--nodes", "8", "--no-resign")
    large = Engine("plyboard-go", "--weights", large_network, "--nodes", "32")
    rng, paths, count = random.Random(1), sorted(records.glob("*.sgf")), 0
    out.mkdir()
    while count < BLUNDERS:
        path, wants_decided = rng.choice(paths), count % 2 == 1
        text = path.read_text(encoding="latin-1")
        colors = re.findall(r";\s*([BW])\[", text)
        if "KM[6.5]" not in text or re.search(r"(SZ|AB)\[", text) or len(colors) < 150:
            continue
        number = rng.randrange(40, len(colors))
        color = colors[number - 1]
        small.ask(f"loadsgf {path} {number}")
        win_rate, lead = value(small, color)
        moves = natural_moves(small) if is_decided(win_rate) == wants_decided else []
        move = next((it for it in moves if loss_of(small, color, it, lead) >= MIN_LOSS), None)
        if move is None:
            continue
        large.ask(f"loadsgf {path} {number}")
        win_rate, lead = value(large, color)
        loss = loss_of(large, color, move, lead) if is_decided(win_rate) == wants_decided else 0
        if loss < MIN_LOSS:
            continue
        small.ask(f"play {color} {move}")
        for reply in range(MOVES_AFTER_BLUNDER):
            small.ask(f"genmove {'BW'[('BW'.index(color) + 1 + reply) % 2]}")
        count += 1
        small.ask(f"printsgf {out}/{count:02}-move-{number}.sgf")
        print(f"{path.name}: move {number} loses {loss:.1f} at {win_rate:.0%}", flush=True)


def find(folder: Path) -> None:
    listed = []
    for path in sorted(folder.glob("*.sgf")):
        review, number = reviewed("go", path), int(path.stem.rpartition("-")[2])
        listed.append(number in review["mistakes"])
        place = review["mistakes"].index(number) + 1 if listed[-1] else None
        print(
            f"{path.name}: place {place}, loss {review['moves'][number - 1]['loss']:.1f},",
            f"{len(review['moves'])} moves in {review['seconds']:.0f} s",
            flush=True,
        )
    print(f"{sum(listed)} of {len(listed)} are listed.")


def main() -> None:
    match sys.argv[1:]:
        case ["connect4", path]:
            compare("connect4", Path(path), bitbully_losses)
        case ["othello", path, edax]:
            compare("othello", Path(path), lambda moves: edax_losses(Path(edax).resolve(), moves))
        case ["plant", records, small, large, out]:
            plant(Path(records), small, large, Path(out))
        case ["find", folder]:
            find(Path(folder))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
