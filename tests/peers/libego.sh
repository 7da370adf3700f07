#!/bin/sh
# Prints libego's playouts a second, for `plyboard bench --peer`.
# Usage: libego.sh ENGINE PLAYOUTS
set -eu
echo "benchmark $2" | "$1" | awk '$2 == "playouts" && $3 == "in" { print $1 / $4 }'
