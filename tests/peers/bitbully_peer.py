"""BitBully, a Connect 4 solver, behind the two interfaces that ours has.

Usage: bitbully_peer.py solve   reads positions, and prints each one's exact score, without a book
       bitbully_peer.py gtp     plays perfectly, at random among equal moves; --slips SHARE makes that
                                share of its moves random ones that do not lose at once
"""

import argparse
import random
import sys

from bitbully import BitBully, Board

COLUMNS = "ABCDEFG"
COMMANDS = "protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove"


def solve():
    solver = BitBully(opening_book=None)
    for line in sys.stdin:
        print(solver.mtdf(Board([int(digit) - 1 for digit in line.split()[0]])), flush=True)


def gtp(slips):
    solver, board = BitBully(tie_break="random"), Board()
    for line in sys.stdin:
        command, *arguments = line.split() or [""]
        reply = {"protocol_version": "2", "name": "BitBully", "list_commands": COMMANDS.replace(" ", "\n")}.get(command, "")
        if command == "known_command":
            reply = str(arguments[0] in COMMANDS.split()).lower()
        elif command == "clear_board":
            board = Board()
        elif command == "play" and arguments[1].lower() != "pass":
            board.play(COLUMNS.index(arguments[1][0].upper()))
        elif command == "genmove":
            may_slip = random.random() < slips and not board.can_win_next()
            safe = board.legal_moves(non_losing=True) if may_slip else []
            column = random.choice(safe) if safe else solver.best_move(board)
            reply = f"{COLUMNS[column]}{board.get_column_height(column) + 1}"
            board.play(column)
        print(f"= {reply}\n" if command in COMMANDS.split() else "? unknown command\n", flush=True)
        if command == "quit":
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("mode", choices=["solve", "gtp"])
    parser.add_argument("--slips", type=float, default=0)
    flags = parser.parse_args()
    solve() if flags.mode == "solve" else gtp(flags.slips)
