"""Repeat independent runs, here or on any executor, with the same numbers either way.

Two rules keep the numbers the same. A run's generator depends only on the seed and the run's
number. And runs are averaged in blocks whose bounds and order depend only on the experiment.
"""

from __future__ import annotations

import math
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from tdref.arithmetic import check_count
from tdref.cores import usable_cores
from tdref.experiments.averages import Average

K = TypeVar("K", bound=Hashable)
Measurements = Mapping[str, Sequence[float]]
Averages = dict[str, Average]
Trial = Callable[[Random], Measurements]

STEPS_PER_BLOCK = 50_000  # Enough work to outweigh sending it to another process.
STEPS_WORTH_A_POOL = 300_000
RUNS_HELD = 64  # The most runs whose measurements are in a worker's memory at once.
MOST_BLOCKS_PER_TRIAL = 200
MOST_BLOCKS_PENDING = 4096


def generator(seed: int, run: int) -> Random:
    """The source of randomness of one run. Every trial's run number `run` gets the same one."""
    return Random(f"{seed}:{run}")


@dataclass(frozen=True)
class Block:
    """Consecutive runs of one trial: the unit of work that goes to an executor."""

    trial: Trial
    seed: int
    runs: range


def run_block(block: Block) -> Averages:
    """Do a block's runs and average each of their measurements."""
    averages: Averages = {}
    for first in range(0, len(block.runs), RUNS_HELD):
        runs = block.runs[first : first + RUNS_HELD]
        results = [block.trial(generator(block.seed, run)) for run in runs]
        _merge(
            averages, {name: Average.of([each[name] for each in results]) for name in results[0]}
        )
    return averages


def _merge(averages: Averages, more: Averages) -> None:
    for name, average in more.items():
        averages[name] = averages[name] + average if name in averages else average


@dataclass(frozen=True)
class Runner:
    """Where runs happen: on `executor`, or else in a process per core, up to `jobs`.

    `progress(done, total)` is called in the caller's thread, and counts runs.
    """

    jobs: int | None = None
    executor: Executor | None = None
    progress: Callable[[int, int], object] | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            check_count("jobs", self.jobs)
            if self.executor is not None:
                raise ValueError("give jobs or an executor, not both")

    def average(
        self, trials: Mapping[K, Trial], *, runs: int, seed: int, steps: int
    ) -> dict[K, Averages]:
        """Do `runs` runs of each trial and average what they measure.

        A trial is a function of a generator that returns named lists of numbers. It must be
        importable, or a `functools.partial` of such a function. `steps` is the rough cost of a run.
        """
        check_count("runs", runs)
        size = max(STEPS_PER_BLOCK // steps, math.ceil(runs / MOST_BLOCKS_PER_TRIAL))
        spans = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
        return self._run(
            [(key, Block(trials[key], seed, span)) for key in trials for span in spans], steps
        )

    def each(self, trial: Trial, *, runs: int, seed: int, steps: int) -> list[Averages]:
        """Do `runs` runs of one trial and keep them apart."""
        check_count("runs", runs)
        blocks = [(run, Block(trial, seed, range(run, run + 1))) for run in range(runs)]
        return list(self._run(blocks, steps).values())

    def _run(self, work: list[tuple[K, Block]], steps: int) -> dict[K, Averages]:
        """Run the blocks, and merge those that have the same key."""
        blocks = [block for _, block in work]
        done, total = 0, sum(len(block.runs) for block in blocks)

        def report() -> None:
            if self.progress:
                self.progress(done, total)

        report()
        averages: dict[K, Averages] = {}
        with self._results(blocks, total * steps, report) as results:
            for (key, block), result in zip(work, results, strict=True):
                _merge(averages.setdefault(key, {}), result)
                done += len(block.runs)
                report()
        return averages

    @contextmanager
    def _results(
        self, blocks: list[Block], steps: int, waiting: Callable[[], None]
    ) -> Iterator[Iterator[Averages]]:
        """Each block's averages, in order. Leaving the context stops the work that is left."""
        wanted = self.jobs or (len(blocks) if steps >= STEPS_WORTH_A_POOL else 1)
        jobs = 1 if wanted == 1 else min(wanted, len(blocks), _cores())
        if self.executor is not None:
            pending: deque[Future[Averages]] = deque()
            try:
                yield _in_order(self.executor, blocks, pending, MOST_BLOCKS_PENDING, waiting)
            finally:
                for future in pending:
                    future.cancel()
        elif jobs == 1:
            yield map(run_block, blocks)
        else:
            from tdref.experiments.pool import process_pool  # A browser has no processes.

            with process_pool(jobs) as pool:
                yield _in_order(pool, blocks, deque(), 32 * jobs, waiting)


def _in_order(
    executor: Executor,
    blocks: list[Block],
    pending: deque[Future[Averages]],
    most_pending: int,
    waiting: Callable[[], None],
) -> Iterator[Averages]:
    """Keep the executor supplied with blocks, and yield their results in the blocks' order."""
    for number, block in enumerate(blocks, start=1):
        pending.append(executor.submit(run_block, block))
        if not isinstance(pending[-1], Future):
            raise TypeError(
                f"{type(executor).__name__} is not a concurrent.futures.Executor; "
                "for Dask, pass client.get_executor()"
            )
        while pending and (
            number == len(blocks) or len(pending) == most_pending or pending[0].done()
        ):
            # On Windows, Ctrl-C cannot break a wait that has no time limit.
            while not wait([pending[0]], timeout=0.2).done and not pending[0].cancelled():
                waiting()
            yield pending.popleft().result()


def _cores() -> int:
    """How many processes this one can usefully start."""
    if sys.platform in ("emscripten", "wasi"):
        return 1
    from multiprocessing import current_process

    if current_process().daemon:  # The worker of another pool, which may not have children.
        return 1
    return usable_cores()


ALL_CORES = Runner()
