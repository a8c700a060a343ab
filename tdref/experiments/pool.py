"""A pool of processes that needs no `if __name__ == "__main__"` and dies with its owner."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import parent_process
from multiprocessing.context import SpawnContext, SpawnProcess
from threading import Lock, Thread
from types import ModuleType
from typing import Any

MOST_ON_WINDOWS = 61
_starting = Lock()


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Spawned workers, on every system. An exception, Ctrl-C included, ends them at once."""
    context = _Context()
    if sys.platform == "win32":
        jobs = min(jobs, MOST_ON_WINDOWS)
    with ProcessPoolExecutor(jobs, context, initializer=_follow_parent) as pool:
        try:
            yield pool
        except BaseException as error:
            for worker in context.workers:
                if worker.pid is not None:
                    worker.terminate()
            if isinstance(error, BrokenExecutor):
                raise ChildProcessError("a worker process died; try fewer jobs") from error
            raise


class _Worker(SpawnProcess):
    def start(self) -> None:
        # A spawned process runs its parent's script again, unless it finds none.
        with _starting, _ctrl_c_deferred():
            script = sys.modules["__main__"]
            sys.modules["__main__"] = ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script


class _Context(SpawnContext):
    def __init__(self) -> None:
        self.workers: list[_Worker] = []

    def Process(self, *args: Any, **kwargs: Any) -> _Worker:  # type: ignore[override]
        self.workers.append(_Worker(*args, **kwargs))
        return self.workers[-1]


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C cannot make it print a traceback while it starts."""
    if sys.platform == "win32":
        yield
    else:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if the parent is killed."""

    def exit_after_parent() -> None:
        parent = parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_after_parent, daemon=True).start()
