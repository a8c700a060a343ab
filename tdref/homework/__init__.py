"""Check homework: record a submission's run, replay it through the learners, name the mistake."""

from importlib import import_module
from typing import TYPE_CHECKING

from tdref.homework.results import ALGORITHMS, Expectation, Result

__all__ = ["ALGORITHMS", "Expectation", "Result", "check_submission", "verify"]

if TYPE_CHECKING:
    from tdref.homework.checking import check_submission
    from tdref.homework.verifying import verify
else:
    # Loaded on first use: the child process needs neither, nor the learners behind them.
    _HOMES = {"check_submission": "checking", "verify": "verifying"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
