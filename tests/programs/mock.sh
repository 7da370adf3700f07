#!/bin/sh
# An engine with a flaw: mock.sh FLAW ENGINE [ARGUMENT...]
#
# FLAW is shell code that runs before each command reaches ENGINE, with the command in $name and
# $arguments. It keeps a command from ENGINE with `continue`.
flaw=$1
shift
exec 3>&1
reply() { printf '%s\n\n' "$1" >&3; }
while read -r name arguments; do
    eval "$flaw"
    echo "$name $arguments"
done | "$@"
