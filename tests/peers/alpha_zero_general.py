"""Prints the evaluations a second of alpha-zero-general's search on 3x3 Dots-and-Boxes, with a
network that costs nothing, for `plyboard bench --peer`.

Usage: alpha_zero_general.py CHECKOUT SIMULATIONS. That program needs a NumPy before 2.3.
"""

import sys
import time
from types import SimpleNamespace

import numpy

sys.path.insert(0, sys.argv[1])
from dotsandboxes.DotsAndBoxesGame import DotsAndBoxesGame
from MCTS import MCTS


class FreeNetwork:
    def __init__(self, actions):
        self.answer = numpy.full(actions, 1 / actions), 0.0
        self.calls = 0

    def predict(self, _board):
        self.calls += 1
        return self.answer


game = DotsAndBoxesGame(n=3)
network = FreeNetwork(game.getActionSize())
search = MCTS(game, network, SimpleNamespace(numMCTSSims=int(sys.argv[2]), cpuct=1))
started = time.perf_counter()
search.getActionProb(game.getInitBoard())
print(network.calls / (time.perf_counter() - started))
