"""The `check_homework` fixture, with which a teacher writes an assignment as ordinary tests."""

from collections.abc import Callable
from pathlib import Path

import pytest

from tdref.homework.classroom.checking import Options, check_class
from tdref.homework.classroom.finding import find
from tdref.homework.results import DEFAULT_SEED, DEFAULT_TIMEOUT, Expectation
from tdref.pytest_plugin.verdicts import conclude, show_verdicts
from tdref.terminal.text import printable


class HomeworkCheck:
    """What the `check_homework` fixture gives a test."""

    def __init__(self, test: pytest.Item) -> None:
        self._test = test
        show_verdicts(test.config)

    def __call__(
        self,
        path: str | Path,
        algorithm: str,
        *,
        entry: str | None = None,
        adapter: Callable[..., object] | None = None,
        strict: bool = False,
        seed: int = DEFAULT_SEED,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        """Fail the test, with the report, unless the student's `algorithm` is the book's.

        `path` is a file or a folder, taken from the test file's folder.
        """
        __tracebackhide__ = True
        options = Options([Expectation(algorithm, entry)], strict, seed, timeout, adapter)
        work = self._locate(Path(path))
        found = find([work], folder_is_one_student=True) if work.exists() else None
        if not (found and found.hand_ins):
            pytest.fail(printable(f"There is no Python file or notebook {work}."), pytrace=False)
        [hand_in] = found.hand_ins
        hand_in.code = [file for file in hand_in.code if not file.samefile(self._test.path)]
        conclude(self._test, check_class(found, options).results, seed)

    def _locate(self, path: Path) -> Path:
        config = self._test.config
        if not config.option.homework_submission:
            work, here = self._test.path.parent / path, Path.cwd()
            return work.relative_to(here) if work.is_relative_to(here) else work
        submission = config.invocation_params.dir / str(config.option.homework_submission)
        # Uploads get renamed, as "homework (1).py", or wrapped in a folder.
        return submission / path if (submission / path).exists() else submission
