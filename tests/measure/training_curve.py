"""Plots the strength of Go's networks against the samples that they were trained on.

Usage: training_curve.py OUT.svg FOLDER...

Each folder holds a match of one network against the same reference. The network is the first
player, and its `--name` is its number of samples. It needs Matplotlib.
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt


class Point(NamedTuple):
    millions: float
    elo: float
    low: float
    high: float


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def curves(folders: tuple[str, ...]) -> dict[str, list[Point]]:
    """The points of each board."""
    found = defaultdict(list)
    for folder in map(Path, folders):
        match = json.loads((folder / "match.json").read_text())
        name = match["players"][0]["name"]
        players = json.loads((folder / "report.json").read_text())["players"]
        score = next(it["score"] for it in players if it["name"] == name)
        ratings = (elo(score[key]) for key in ("value", "low", "high"))
        found[match["size"]].append(Point(int(name) / 1e6, *ratings))
    return found


def main(out: str, *folders: str) -> None:
    # Text stays text, and the same results give the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "plyboard"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for size, points in curves(folders).items():
        millions, ratings, lows, highs = zip(*sorted(points), strict=True)
        axes.plot(millions, ratings, marker="o", label=size)
        axes.fill_between(millions, lows, highs, alpha=0.15)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Millions of samples", ylabel="Elo against the reference")
    axes.legend()
    figure.savefig(out, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
