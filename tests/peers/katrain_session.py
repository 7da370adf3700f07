"""Puts an engine through KaTrain's own engine, game and opponent classes, without a window.

Usage: katrain_session.py PROGRAM HUMAN_NETWORK [NETWORK]
It prints a line for each step, and under it the errors that KaTrain would have shown its user.
Only those files and the numbers of visits differ from KaTrain's own settings.
"""

import os
import sys
import threading
import time
from collections.abc import Callable

# Kivy reads these as it is imported, and would otherwise take over the arguments and the output.
os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONSOLELOG="1", KIVY_NO_FILELOG="1")
os.environ["KIVY_LOG_MODE"] = "PYTHON"

from katrain.core.ai import generate_ai_move
from katrain.core.base_katrain import KaTrainBase
from katrain.core.constants import (
    AI_STRATEGIES_RECOMMENDED_ORDER,
    OUTPUT_ERROR,
    OUTPUT_INFO,
    OUTPUT_KATAGO_STDERR,
)
from katrain.core.engine import KataGoEngine
from katrain.core.game import Game, KaTrainSGF
from katrain.core.game_node import GameNode
from pysgf import Move

# Black is far ahead: it has a handicap, and White has lost two stones on the edge.
RECORD = """(;SZ[9]KM[0.5]RU[japanese]HA[2]AB[gc][cg];W[ia];B[ha];W[aa];B[ib];W[gg];B[ba];W[ee]
;B[ab](;W[cc];B[ec])(;W[];B[cc]))"""
VISITS = 12
# This only turns a hang into a failure.
PATIENCE_SECONDS = 100


class Window(KaTrainBase):  # type: ignore[misc]
    """Stands in for the window, and keeps what its status bar would say."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.is_ready = False
        self.controls = self
        super().__init__(force_package_config=True)

    def __call__(self, action: str, *arguments: object) -> None:
        self.errors.append(f"{action} {arguments}")

    def log(self, message: str, level: int = OUTPUT_INFO) -> None:
        from_engine = message.lower() if level == OUTPUT_KATAGO_STDERR else ""
        self.is_ready |= "ready" in from_engine
        if level == OUTPUT_ERROR or "error" in from_engine:
            self.errors.append(message)

    def set_status(self, *_arguments: object) -> None:
        """The game tells of the searches that it starts."""

    def report(self, step: str) -> None:
        print(step, *self.errors, sep="\n  ", flush=True)
        self.errors.clear()


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.005)


def analyse(window: Window, engine: KataGoEngine) -> Game:
    game = Game(window, engine, move_tree=KaTrainSGF.parse_sgf(RECORD))
    nodes = game.root.nodes_in_tree
    wait_until(lambda: all(node.analysis_complete for node in nodes))
    for node in nodes:
        assert node.root_visits >= VISITS, node.root_visits
        assert (len(node.ownership), len(node.policy)) == (81, 82)
        assert len(node.candidate_moves[0]["ownership"]) == 81
    game.redo(len(nodes))
    last = game.current_node
    assert min(last.winrate - 0.5, last.score, sum(last.ownership)) > 0, last.analysis["root"]
    window.report(f"analysed {len(nodes)} positions")
    return game


def meet_opponents(window: Window, game: Game) -> None:
    """Each plays one move as Black and one as White."""
    start = game.current_node
    for name in AI_STRATEGIES_RECOMMENDED_ORDER:
        for _ in "BW":
            move, node = generate_ai_move(game, name, window.config(f"ai/{name}"))
            assert node.move == move, name
            wait_until(lambda: game.current_node.analysis_complete)
        game.set_current_node(start)
        window.report(name)


def cancel(window: Window, game: Game, engine: KataGoEngine) -> None:
    """Pondering has no limit that it could reach, and must not hold up another query."""
    node = game.current_node
    before = node.root_visits
    game.analyze_extra("ponder")
    wait_until(lambda: node.root_visits > before)
    game.root.clear_analysis()
    game.root.analyze(engine)
    wait_until(lambda: game.root.analysis_complete)
    assert not engine.is_idle()
    engine.stop_pondering()
    wait_until(engine.is_idle)
    window.report("cancelled")


def play_on_a_stone(window: Window, game: Game, engine: KataGoEngine) -> None:
    """KaTrain does not check a record's moves until the user steps to them."""
    GameNode(parent=game.root, move=Move.from_gtp("G7", "W")).analyze(engine)
    wait_until(lambda: window.errors)
    window.report("played on a stone")


def run(window: Window, engine: KataGoEngine) -> None:
    wait_until(lambda: window.is_ready)
    window.report("ready")
    game = analyse(window, engine)
    cancel(window, game, engine)
    play_on_a_stone(window, game, engine)
    meet_opponents(window, game)
    window.report("finished")


def main(program: str, human_network: str, network: str = "") -> None:
    window = Window()
    settings = window.config("engine")
    settings.update(katago=program, humanlike_model=human_network)
    settings.update(max_visits=VISITS, fast_visits=VISITS)
    settings["model"] = network or settings["model"]
    engine = KataGoEngine(window, settings)
    # KaTrain's opponents wait for ever, so they run on a thread that can be left behind.
    session = threading.Thread(target=run, args=(window, engine), daemon=True)
    session.start()
    session.join(PATIENCE_SECONDS)
    engine.shutdown(finish=None)
    if window.errors:
        window.report("unfinished")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
