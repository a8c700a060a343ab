"""Check a function or a class in the process that it lives in."""

import os
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from tdref.homework.driving.session import record
from tdref.homework.judging.verdict import judge
from tdref.homework.loading.entries import by_variant, entry_for
from tdref.homework.loading.live import LiveLoader
from tdref.homework.recording import Subject
from tdref.homework.reporting.message import report
from tdref.homework.results import DEFAULT_SEED, Expectation, Result

_STALL_SECONDS = 3.0


def verify(code: Any, algorithm: str, *, strict: bool = False, seed: int = DEFAULT_SEED) -> Result:
    """Raise AssertionError, with the report, unless the function or class is `algorithm`."""
    __tracebackhide__ = True  # pytest then shows the report, and not this function
    Expectation(algorithm)
    loader = LiveLoader(code)
    start, source = loader.start, loader.program.main
    entry = entry_for(loader.program, start)
    entry = next((e for e in by_variant(loader.program, entry) if algorithm in e.named), entry)
    entry.claims = (algorithm,)
    with (
        open(os.devnull, "w", encoding="utf-8") as sink,
        redirect_stdout(sink),
        redirect_stderr(sink),
    ):
        recording = record(loader, entry, seed, _STALL_SECONDS)
    subject = Subject(start.name, start.node.lineno, source.place(start.node.lineno), [algorithm])
    result = report(
        str(source.path), subject, judge(recording, [algorithm]), recording.hints, strict
    )
    if result.verdict != "pass":
        raise AssertionError(result.message)
    return result
