"""An engine to converse with, for the measuring scripts."""

import re
import subprocess


class Engine:
    def __init__(self, *command: str) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def ask(self, command: str) -> str:
        """The reply, on one line. A failure raises ValueError."""
        source, sink = self._process.stdout, self._process.stdin
        assert source is not None
        assert sink is not None
        print(command, file=sink, flush=True)
        reply = " ".join(iter(lambda: source.readline().rstrip("\n"), ""))
        if not reply.startswith("="):
            raise ValueError(f"{command}: {reply}")
        return reply[1:].strip()

    def best(self, command: str, color: str) -> dict[str, str]:
        """The fields of the best move that an analysis command reports at its end."""
        line = self.ask(f"{command} {color} 100000").split("info ")[1]
        return dict(re.findall(r"(\w+) (\S+)", line))
