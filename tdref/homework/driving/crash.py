"""An exception that ended a run, and where in the submission it arose."""

import ast
import re
import traceback
from dataclasses import dataclass, field

from tdref.homework.driving.trial import Trial
from tdref.homework.loading.source import Source
from tdref.homework.loading.syntax import (
    walk_all,
)


@dataclass
class Fault:
    """An exception that ended a run, and the last line of the submission that it passed through."""

    trial: Trial
    error: BaseException
    source: Source | None
    line: int
    # The lines of the file that was handed in, through which it passed, outermost first.
    lines: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, trial: Trial, error: BaseException) -> "Fault":
        """Find where the exception arose."""
        sources = {str(source.path): source for source in trial.plan.program.statements}
        fault = cls(trial, error, None, 0)
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in sources:
                fault.source, fault.line = sources[frame.f_code.co_filename], line or 0
                fault.lines += [fault.line] * (fault.source is trial.plan.program.main)
        error.__traceback__ = None  # lets go of the memory that the run took
        return fault

    @property
    def text(self) -> str:
        """The exception as Python would print it."""
        return f"{type(self.error).__name__}: {str(self.error)[:300]}".removesuffix(": ")

    @property
    def signature(self) -> tuple[int, str]:
        """What stays the same when the same thing goes wrong again."""
        return self.line, re.sub(r"[\d.]+", "", self.text)

    @property
    def code(self) -> str:
        """The text of the line."""
        return "".join(self.source.lines[self.line - 1 : self.line]) if self.source else ""

    @property
    def bystander(self) -> ast.stmt | None:
        """The statement that it passed through, if that only reports on training."""
        plan = self.trial.plan
        gone = set(walk_all(plan.left_out))
        found = (
            one
            for line in self.lines
            for one in reversed(plan.bystanders)
            if one not in gone and one.lineno <= line <= (one.end_lineno or 0)
        )
        return next(found, None)

    def shown(self) -> str:
        """The exception under its line."""
        return (
            f"  {self.source.quote(self.line)}\n  {self.text}" if self.source else f"  {self.text}"
        )
