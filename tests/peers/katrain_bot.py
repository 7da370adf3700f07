"""KaTrain's own opponents of known rank, as a GTP engine for 19x19.

Usage: katrain_bot.py PROGRAM NETWORK RANK

RANK is from 15k to 3d for its calibrated rank bot, or `policy` for the raw policy, which KaTrain
lists as 5 dan. PROGRAM is plyboard-go, which keeps the board, runs the NETWORK and counts.
"""

import os
import random
import subprocess
import sys
from collections.abc import Iterable
from types import SimpleNamespace

# Kivy reads these as it is imported, and would otherwise take over the arguments and the output.
os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONSOLELOG="1", KIVY_NO_FILELOG="1")

from katrain.core.ai import PolicyStrategy, RankStrategy
from katrain.core.game_node import GameNode

SIDE = 19
OPENING_MOVES = 22
"""KaTrain's default for the moves in which its policy opponent draws from the policy."""
COMMANDS = (
    "protocol_version name version known_command list_commands quit boardsize clear_board komi play"
    " genmove set_free_handicap final_status_list kata-set-rules kgs-genmove_cleanup"
)


class Bot:
    def __init__(self, program: str, network: str, rank: str) -> None:
        command = [program, "--weights", network, "--nodes", "10", "--no-resign"]
        pipe = subprocess.PIPE
        self._engine = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self._rank, self._moves = rank, 0

    def reply(self, words: list[str]) -> str:
        match words:
            case ["name"]:
                return f"= KaTrain {self._rank}"
            case ["list_commands"]:
                return "= " + COMMANDS.replace(" ", "\n")
            case ["known_command", name]:
                return f"= {str(name in COMMANDS.split()).lower()}"
            case ["boardsize", side] if side != str(SIDE):
                return "? unacceptable size"
            case ["genmove", color]:
                move = self._choose(color[0].upper())
                self.reply(["play", color, move])
                return f"= {move}"
            case ["clear_board"]:
                self._moves = 0
            case ["play", *_]:
                self._moves += 1
        return self._forward(words)

    def _forward(self, words: Iterable[str]) -> str:
        source, sink = self._engine.stdout, self._engine.stdin
        assert source is not None
        assert sink is not None
        print(*words, file=sink, flush=True)
        return "\n".join(iter(lambda: source.readline().rstrip("\n"), ""))

    def _policy(self) -> list[float]:
        """As KataGo's analysis gives it: from the top left, then the pass, and -1 if illegal."""
        words = self._forward(["kata-raw-nn", str(random.randrange(8))]).split()
        points = words[words.index("policy") + 1 :][: SIDE * SIDE]
        priors = [*points, words[words.index("policyPass") + 1]]
        return [-1 if prior == "NAN" else float(prior) for prior in priors]

    def _choose(self, color: str) -> str:
        """Gives KaTrain's strategy what it reads of a game whose last node has been analysed."""
        size = SIDE, SIDE
        node = SimpleNamespace(policy=self._policy(), board_size=size, next_player=color)
        node.policy_ranking = GameNode.policy_ranking.fget(node)
        node.depth, node.analysis_complete = self._moves, True
        game = SimpleNamespace(
            current_node=node,
            board_size=size,
            engines={color: SimpleNamespace(query_generation=0)},
            katrain=SimpleNamespace(log=lambda *_: None),
        )
        if self._rank == "policy":
            strategy = PolicyStrategy(game, {"opening_moves": OPENING_MOVES})
        else:
            number = int(self._rank[:-1])
            kyu = number if self._rank.endswith("k") else 1 - number
            strategy = RankStrategy(game, {"kyu_rank": kyu})
        return str(strategy.generate_move()[0].gtp())


def main(program: str, network: str, rank: str) -> None:
    bot = Bot(program, network, rank)
    for words in filter(None, map(str.split, sys.stdin)):
        print(bot.reply(words), end="\n\n", flush=True)
        if words == ["quit"]:
            return


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
