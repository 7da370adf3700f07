"""Compares an engine's win rates with the results of games, and fits a correction to them.

Usage: calibration.py GAME GAMES SECONDS SEED [RECORDS]

The engine plays itself from random openings, for SECONDS a move. In Go, RECORDS is a folder of even
games on 19x19, and it searches a few positions of each. Proven results are left out.

It prints a reliability table, and what to add to the game's `Calibration` in `src/games`.
"""

import math
import random
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gtp import Engine

CAPACITY = {"go": 361, "othello": 60, "connect4": 42, "dots": 60}
"""The moves that fill each game's usual board."""
MAX_RANDOM_MOVES = {"othello": 10, "connect4": 8, "dots": 20}
POSITIONS_PER_RECORD = 4
BIN_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
RESAMPLES = 400


class Sample(NamedTuple):
    """A prediction for the side that it favours."""

    filled: float
    win_rate: float
    result: float


def move(engine: Engine, color: str) -> float:
    """Has the engine move, and returns Black's win rate."""
    rate = float(engine.best("kata-genmove_analyze", color)["winrate"])
    return rate if color.lower().startswith("b") else 1 - rate


def samples_of(predictions: list[tuple[float, float]], result: str) -> list[Sample]:
    black_result = {"B": 1.0, "W": 0.0}.get(result[0], 0.5)
    return [
        Sample(filled, max(rate, 1 - rate), black_result if rate > 0.5 else 1 - black_result)
        for filled, rate in predictions
        if rate not in {0, 0.5, 1}
    ]


def self_play(engine: Engine, game: str, rng: random.Random) -> Iterator[list[Sample]]:
    while True:
        engine.ask("clear_board")
        predictions, moves, random_moves = [], 0, rng.randint(1, MAX_RANDOM_MOVES[game])
        while legal := engine.ask("gogui-rules_legal_moves").split():
            color = engine.ask("gogui-rules_side_to_move")
            if moves < random_moves:
                engine.ask(f"play {color} {rng.choice(legal)}")
            else:
                predictions.append((moves / CAPACITY[game], move(engine, color)))
            moves += 1
        yield samples_of(predictions, engine.ask("final_score"))


def recorded(engine: Engine, folder: Path, rng: random.Random) -> Iterator[list[Sample]]:
    paths = sorted(folder.glob("*.sgf"))
    rng.shuffle(paths)
    for path in paths:
        text = path.read_text(encoding="latin-1")
        colors = re.findall(r";\s*([BW])\[", text)
        result = re.search(r"RE\[([BW])\+[R\d]", text)
        is_even = re.search(r"KM\[[67]\.5\]", text) and not re.search(r"(SZ|AB)\[", text)
        if result is None or not is_even or len(colors) < POSITIONS_PER_RECORD:
            continue
        predictions = []
        try:
            for moves in rng.sample(range(len(colors)), POSITIONS_PER_RECORD):
                engine.ask(f"kata-set-rules {'chinese' if 'KM[7.5]' in text else 'japanese'}")
                engine.ask(f"loadsgf {path} {moves + 1}")
                predictions.append((moves / CAPACITY["go"], move(engine, colors[moves])))
        except ValueError:
            continue
        yield samples_of(predictions, result[1])


def fit(samples: list[Sample]) -> tuple[float, float]:
    """The likeliest a and b, if the log-odds should be exp(a + b * filled) times as large."""
    a = b = 0.0
    for _ in range(200):
        gradient, information = [0.0, 0.0], [0.0, 0.0, 0.0]
        for filled, rate, result in samples:
            log_odds = min(math.exp(a + b * filled) * math.log(rate / (1 - rate)), 30)
            corrected = 1 / (1 + math.exp(-log_odds))
            for power in range(3):
                information[power] += corrected * (1 - corrected) * log_odds**2 * filled**power
            for power in range(2):
                gradient[power] += (result - corrected) * log_odds * filled**power
        # Half a step of Fisher scoring, since a whole one can overshoot from far away.
        step = 0.5 / (information[0] * information[2] - information[1] ** 2)
        a += step * (information[2] * gradient[0] - information[1] * gradient[1])
        b += step * (information[0] * gradient[1] - information[1] * gradient[0])
    return a, b


def print_table(games: list[list[Sample]], rng: random.Random) -> None:
    """The intervals resample whole games, since one result serves all of a game's positions."""
    for low, high in pairwise(BIN_EDGES):
        by_game = [[it for it in game if low < it.win_rate <= high] for game in games]
        sums = [(sum(it.result for it in game), len(game)) for game in by_game if game]
        if not sums:
            continue
        draws = (rng.choices(sums, k=len(sums)) for _ in range(RESAMPLES))
        scores = sorted(sum(it[0] for it in draw) / sum(it[1] for it in draw) for draw in draws)
        count = sum(it[1] for it in sums)
        predicted = sum(it.win_rate for game in by_game for it in game) / count
        print(
            f"{low:.0%} to {high:.0%}: {count} positions of {len(sums)} games,",
            f"predicted {predicted:.0%}, scored {sum(it[0] for it in sums) / count:.0%}",
            f"({scores[RESAMPLES // 40]:.0%} to {scores[-1 - RESAMPLES // 40]:.0%})",
        )


def main() -> None:
    game, count, seconds, seed, *folder = sys.argv[1:]
    engine = Engine(f"plyboard-{game}", "--move-time", seconds, "--seed", seed)
    rng = random.Random(int(seed))
    source = recorded(engine, Path(*folder), rng) if folder else self_play(engine, game, rng)
    games = [samples for _, samples in zip(range(int(count)), source, strict=False)]
    print_table(games, rng)
    a, b = fit([sample for samples in games for sample in samples])
    print(f"{len(games)} games. Add {a:.2f} to log_scale and {b:.2f} to log_scale_slope.")


if __name__ == "__main__":
    main()
