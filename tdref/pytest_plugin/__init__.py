"""The pytest plugin. pytest loads it at every start, so the checker is imported only when asked."""

from __future__ import annotations

import pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tdref.pytest_plugin.assignment import HomeworkCheck


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the options."""
    add = parser.getgroup("tdref", "checking homework with tdref").addoption
    add(
        "--homework",
        action="append",
        metavar="PATH",
        help="check this .py file, notebook or folder of submissions; may be repeated",
    )
    add(
        "--homework-expect",
        action="append",
        metavar="ALGORITHM[=NAME]",
        help="with --homework: check for this algorithm, and fail if it is missing",
    )
    add(
        "--homework-submission",
        metavar="PATH",
        help="run an assignment's tests on this student's file or folder",
    )
    add(
        "--homework-gradescope",
        metavar="FILE",
        help="write the tests' points to FILE, as Gradescope's results.json",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py beside the homework is the student's code, which pytest must not run."""
    options = early_config.known_args_namespace
    if options.homework:
        from tdref.pytest_plugin.collection import is_homework

        if all(map(is_homework, options.file_or_dir)):
            options.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    """Bring in the parts that the options ask for."""
    config.addinivalue_line("markers", "points(n): what a test is worth in a tdref assignment")
    if config.option.homework:
        from tdref.pytest_plugin.collection import HomeworkCollection

        config.pluginmanager.register(HomeworkCollection(config))
    elif config.option.homework_expect:
        raise pytest.UsageError("--homework-expect needs --homework PATH")
    if config.option.homework_gradescope:
        from tdref.pytest_plugin.gradescope import GradescopeResults

        config.pluginmanager.register(GradescopeResults(config))


@pytest.fixture
def check_homework(request: pytest.FixtureRequest) -> HomeworkCheck:
    """Check one algorithm of an assignment: check_homework("homework.py", "sarsa")."""
    from tdref.pytest_plugin.assignment import HomeworkCheck

    return HomeworkCheck(request.node)
