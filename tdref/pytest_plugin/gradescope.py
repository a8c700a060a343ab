"""`pytest --homework-gradescope FILE`: keep Gradescope's results.json in step with the run."""

import re
from dataclasses import replace

import pytest

from tdref.files import OutputFile
from tdref.homework.classroom.gradescope import Grade, as_gradescope
from tdref.pytest_plugin.verdicts import REPORT
from tdref.terminal.text import printable

_NOT_RUN = "The autograder stopped before this test had finished."
_BROKEN = "The assignment's tests could not be loaded. Please tell the course staff."
_SIGNATURE = re.compile(rb'\s*\{.*"(score|output|tests)"', re.DOTALL)


class GradescopeResults:
    """Rewrites the file after each test, so that a run that is cut short keeps its points."""

    def __init__(self, config: pytest.Config) -> None:
        if config.getoption("numprocesses", None):
            raise pytest.UsageError("--homework-gradescope cannot be used with -n")
        path = config.invocation_params.dir / config.option.homework_gradescope
        self._file = OutputFile(path, "a file of results", _SIGNATURE)
        self._grades: dict[str, Grade] = {}
        self._errors: list[str] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._write()
        except OSError as error:
            raise pytest.UsageError(str(error)) from None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Keep the errors of a test file that does not load."""
        if report.failed:
            self._errors.append(printable(report.longreprtext))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """List every test as failed until it has passed."""
        for test in session.items:
            self._grades[test.nodeid] = Grade(test.name, _points(test), False, _NOT_RUN)
        self._write()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Only a pass earns points; a skip does not."""
        if report.when == "call" or not report.passed:
            reports = [str(value) for name, value in report.user_properties if name == REPORT]
            output = "\n\n".join(reports) if report.passed else printable(report.longreprtext)
            grade = self._grades[report.nodeid]
            self._grades[report.nodeid] = replace(grade, passed=report.passed, output=output)
            self._write()

    def _write(self) -> None:
        loaded = self._grades and not self._errors
        output = "" if loaded else "\n\n".join([_BROKEN, *self._errors])
        self._file.write(as_gradescope(self._grades.values(), output).encode())


def _points(test: pytest.Item) -> float:
    marker = test.get_closest_marker("points")
    match marker.args if marker else (1,):
        case (int(points) | float(points),) if 0 <= points < float("inf"):
            return points
    raise pytest.UsageError(f"{test.nodeid}: the points marker takes one number, 0 or more")
