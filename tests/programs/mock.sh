#!/bin/sh
# An engine with a flaw: mock.sh FLAW ENGINE [ARGUMENT...]
#
# FLAW is shell code that runs before each command reaches ENGINE, with the command in $name and
# $arguments. It keeps a command from ENGINE with `continue`.
flaw=$1
shift
pipes=$(mktemp -d)
mkfifo "$pipes/in" "$pipes/out"
"$@" < "$pipes/in" > "$pipes/out" &
exec 3> "$pipes/in" 4< "$pipes/out"
rm -r "$pipes"

reply() { printf '%s\n\n' "$1"; }

while read -r name arguments; do
    eval "$flaw"
    echo "$name $arguments" >&3
    while IFS= read -r line <&4 && printf '%s\n' "$line" && [ -n "$line" ]; do :; done
done
