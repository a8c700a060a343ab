"""A progress line on standard error, shown on a terminal only."""

import shutil
import sys
from time import monotonic

from tdref.terminal.text import printable

_SECONDS_BETWEEN_DRAWS = 0.1


class Progress:
    """Call it with the work done so far; leaving the `with` block wipes the line."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._shown = sys.stderr.isatty()
        self._next_draw = 0.0
        self._width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._width:
            self._draw("")

    def __call__(self, done: int, total: int, note: str = "") -> None:
        if self._shown and monotonic() >= self._next_draw:
            self._next_draw = monotonic() + _SECONDS_BETWEEN_DRAWS
            line = f"{self._label} {done:,}/{total:,} ({done / max(total, 1):.0%}) {note}"
            self._draw(" ".join(printable(line).split())[: shutil.get_terminal_size().columns - 1])

    def _draw(self, line: str) -> None:
        print(f"\r{line:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)
