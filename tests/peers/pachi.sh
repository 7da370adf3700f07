#!/bin/sh
# Prints the playouts a second of Pachi's search on one thread, for `plyboard bench --peer`.
# Usage: pachi.sh FOLDER SIZE PLAYOUTS
set -eu
cd "$1"
printf 'boardsize %s\nclear_board\nkomi 7.5\ngenmove b\n' "$2" | ./pachi -t "=$3" threads=1 2>&1 \
    | sed -n 's/.*(\([0-9]*\) games\/s.*/\1/p'
