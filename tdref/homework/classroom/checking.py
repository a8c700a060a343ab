"""Check every file of a class, several at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from tdref.cores import usable_cores
from tdref.homework import check_submission
from tdref.homework.classroom.collating import ClassResults, collate
from tdref.homework.classroom.finding import Found
from tdref.homework.process import stop_all
from tdref.homework.results import DEFAULT_SEED, DEFAULT_TIMEOUT, Expectation, Result

# On Windows, Ctrl-C does not interrupt a wait that has no time limit.
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class Options:
    """What every submission is checked with."""

    expect: Sequence[Expectation] = ()
    strict: bool = False
    seed: int = DEFAULT_SEED
    timeout: float = DEFAULT_TIMEOUT
    adapter: Callable[..., object] | None = None


def check_class(
    found: Found, options: Options, progress: Callable[[int, int], None] | None = None
) -> ClassResults:
    """Give each student their results. However this ends, no submission is left running."""
    files = list(dict.fromkeys(file for hand_in in found.hand_ins for file in hand_in.code))
    with ThreadPoolExecutor(usable_cores()) as pool:
        checks = {}
        try:
            for file in files:
                checks[file] = pool.submit(_check_file, file, options)
            while unfinished := wait(checks.values(), _SECONDS_BETWEEN_LOOKS).not_done:
                if progress:
                    progress(len(files) - len(unfinished), len(files))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            # A thread may be just about to start its process, so once is not enough.
            while not all(check.done() for check in checks.values()):
                stop_all()
                wait([c for c in checks.values() if c.running()], _SECONDS_BETWEEN_LOOKS)
            raise
    return collate(found, {file: check.result() for file, check in checks.items()}, options.expect)


def _check_file(file: Path, options: Options) -> list[Result]:
    try:
        return check_submission(file, **vars(options))
    except Exception as error:
        if options.adapter:
            raise
        # A fault of tdref's on one file must not cost the rest of the class their results.
        message = f"tdref itself failed on this file, so there is no verdict: {error!r}"
        algorithms = [expectation.algorithm for expectation in options.expect]
        return [
            Result(str(file), None, algorithm, "unchecked", message=message)
            for algorithm in algorithms or (None,)
        ]
