"""What a check is asked for, and what it answers."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from tdref.homework.algorithms import ALGORITHMS

Verdict: TypeAlias = Literal["pass", "fail", "unchecked"]

DEFAULT_SEED = 0
DEFAULT_TIMEOUT = 30.0


@dataclass(frozen=True)
class Expectation:
    """An algorithm that a submission must hold, and optionally the name that it must have."""

    algorithm: str
    entry: str | None = None

    def __post_init__(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise ValueError(
                f"unknown algorithm {self.algorithm!r}: choose from {', '.join(ALGORITHMS)}"
            )

    @classmethod
    def parse(cls, text: str) -> "Expectation":
        """Read ALGORITHM or ALGORITHM=NAME."""
        algorithm, _, entry = text.partition("=")
        return cls(algorithm.strip(), entry.strip() or None)


@dataclass(frozen=True)
class Result:
    """The verdict on one function, class or script.

    `entry` is None for a script or for code that is missing, and `algorithm` is None where the
    code claims nothing and could not be identified. `line` counts through a notebook's code
    cells; the message names the cell.
    """

    file: str
    entry: str | None
    algorithm: str | None
    verdict: Verdict
    mistakes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    message: str = ""
    line: int | None = None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show the report in a notebook."""
        printer.text(self.message)
