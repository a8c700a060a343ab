"""`pytest --homework PATH`: each result is a test."""

import os
from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from tdref.homework.classroom.checking import Options, check_class
from tdref.homework.classroom.finding import find, is_code, is_named_like_a_test
from tdref.homework.classroom.formats import heading, notes, nothing_found
from tdref.homework.results import Expectation, Result
from tdref.pytest_plugin.verdicts import conclude, show_verdicts
from tdref.terminal.text import printable


def is_homework(argument: str) -> bool:
    """`--homework *.py` leaves all files but the first as plain arguments. They count too."""
    path = Path(argument)
    return is_code(path) and not is_named_like_a_test(path)


class HomeworkCollection:
    """Collects the homework, and other tests only if the command line names them."""

    def __init__(self, config: pytest.Config) -> None:
        named = config.option.file_or_dir
        paths = [Path(path) for path in (*config.option.homework, *filter(is_homework, named))]
        try:
            expect = dict.fromkeys(map(Expectation.parse, config.option.homework_expect or ()))
            self._found = find(paths)
        except (ValueError, OSError) as error:
            raise pytest.UsageError(printable(str(error))) from None
        self._paths, self._options = paths, Options(list(expect))
        self._files = {os.path.abspath(f) for h in self._found.hand_ins for f in h.code}
        config.args = [
            argument
            for argument in named
            if not is_homework(argument) and os.path.abspath(argument) not in self._files
        ]
        config.args_source = pytest.Config.ArgsSource.ARGS
        show_verdicts(config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """Which algorithms a file holds is known only once it has been checked."""
        self._checked = check_class(self._found, self._options)
        if self._checked.empty:
            raise pytest.UsageError(printable(nothing_found(self._checked, self._paths)))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest must not import a submission, even one that is named like a test."""
        return str(collection_path) in self._files or None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Add the submissions to whatever else the session has collected."""
        report = yield
        if isinstance(collector, pytest.Session):
            by_file: dict[str, list[Result]] = {}
            for result in self._checked.results:
                by_file.setdefault(result.file, []).append(result)
            for file, results in by_file.items():
                path = Path(os.path.abspath(file))
                node = Submission.from_parent(collector, path=path, nodeid=_id(path, collector))
                node.results, node.seed = results, self._options.seed
                report.result.append(node)
        return report

    def pytest_report_collectionfinish(self) -> list[str]:
        """Say what was left out, and the seed."""
        return [printable(f"tdref: {note}") for note in notes(self._checked, self._options.seed)]


class Submission(pytest.File):
    """A student's file, which pytest never opens."""

    results: list[Result]
    seed: int

    def collect(self) -> Iterator[pytest.Item]:
        """One test for each result."""
        seen = Counter[str]()
        for result in self.results:
            name = result.algorithm or "homework"
            if result.entry not in (None, name):
                name += f"[{result.entry}]"
            seen[name] += 1
            name += f"-{seen[name]}" if seen[name] > 1 else ""
            yield Verdict.from_parent(self, name=printable(name), result=result, seed=self.seed)


class Verdict(pytest.Item):
    """One algorithm in a student's file."""

    def __init__(self, *, result: Result, seed: int, **node: Any) -> None:
        super().__init__(**node)
        self._result, self._seed = result, seed

    def runtest(self) -> None:
        """Pass or fail as the checker did."""
        conclude(self, [self._result], self._seed)

    def reportinfo(self) -> tuple[str, None, str]:
        """The file and the heading that pytest shows."""
        return self.nodeid.partition("::")[0], None, printable(heading(self._result))


def _id(path: Path, session: pytest.Session) -> str:
    """pytest reads an id as a path from its root folder."""
    root = session.config.rootpath
    shortest = path.relative_to(root) if path.is_relative_to(root) else path
    return printable(shortest.as_posix()).replace("\n", r"\n")
