"""Check homework: record a submission's run, replay it through the learners, name the mistake."""

from typing import TYPE_CHECKING

from tdref.homework.algorithms import ALGORITHMS
from tdref.homework.results import Expectation, Result
from tdref.lazy import load_on_first_use

__all__ = ["ALGORITHMS", "Expectation", "Result", "check_submission", "verify"]

if TYPE_CHECKING:
    from tdref.homework.checking import check_submission
    from tdref.homework.verifying import verify
else:
    # The child process needs neither, nor the learners behind them.
    load_on_first_use(globals(), homes="checking verifying")
