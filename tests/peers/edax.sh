#!/bin/sh
# Prints the leaves a second of Edax's perft 11, for `plyboard bench --peer`.
# Usage: edax.sh ENGINE
set -eu
# Edax looks for its data in the working folder, and drops queued commands once it reads `quit`.
cd "$(dirname "$1")"
{ echo "perft 11"; sleep 3; echo quit; } | "./$(basename "$1")" -n 1 |
    awk -F, '$1 + 0 == 11 { split($8, time, ":"); print ($2 + $3) / (60 * time[1] + time[2]) }'
