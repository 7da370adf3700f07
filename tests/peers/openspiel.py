"""Prints the simulations a second of OpenSpiel's C++ MCTS, for `plyboard bench --peer`.

Usage: openspiel.py GAME SIMULATIONS, where GAME is a string for `pyspiel.load_game`.
"""

import sys
import time

import pyspiel

game = pyspiel.load_game(sys.argv[1])
simulations = int(sys.argv[2])
bot = pyspiel.MCTSBot(
    game,
    pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1),
    uct_c=1.4,  # Our 0.7, on OpenSpiel's scale of -1 to 1.
    max_simulations=simulations,
    max_memory_mb=4096,
    solve=False,
    seed=1,
    verbose=False,
)
started = time.perf_counter()
bot.step(game.new_initial_state())
print(simulations / (time.perf_counter() - started))
