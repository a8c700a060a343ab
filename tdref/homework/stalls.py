"""Interrupt code that makes no progress, on any system and in any thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time, sleep

_TICK = 0.1
# Code that waits uses no processor time, so it is given this many times as long by the clock.
_WAITING_ALLOWANCE = 4


class Stalled(BaseException):
    """Raised inside the code that stalled. It is no `Exception`, so it is seldom caught there."""


class _Watchdog:
    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.limits: list[float | None] = []
        self.progress = 0

    def watch(self, outermost: list[float | None]) -> None:
        seen, used, waited = -1, 0.0, 0.0
        while limits := outermost[-1:]:
            if seen != self.progress or limits[0] is None:
                seen, used, waited = self.progress, process_time(), 0.0
            elif max(process_time() - used, waited / _WAITING_ALLOWANCE) > limits[0]:
                self._interrupt()
            sleep(_TICK)
            waited += _TICK

    def _interrupt(self) -> None:
        import ctypes  # only now: most runs never need it

        self.progress += 1
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.thread), ctypes.py_object(Stalled)
        )


class _Local(threading.local):
    def __init__(self) -> None:
        self.watchdog = _Watchdog()


_local = _Local()


def note_progress() -> None:
    """Start the wait afresh."""
    _local.watchdog.progress += 1


@contextmanager
def patience(seconds: float | None) -> Iterator[None]:
    """Raise `Stalled` in the block after `seconds` without progress; the innermost limit holds."""
    watchdog = _local.watchdog
    note_progress()
    if watchdog.limits:
        watchdog.limits.append(seconds)
    else:
        watchdog.limits = [seconds]
        threading.Thread(target=watchdog.watch, args=(watchdog.limits,), daemon=True).start()
    try:
        yield
    finally:
        watchdog.limits.pop()
        note_progress()
