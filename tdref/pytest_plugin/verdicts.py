"""Show verdicts as pytest's outcomes."""

from collections.abc import Sequence

import pytest

from tdref.homework.classroom.formats import report
from tdref.homework.results import Result
from tdref.terminal.text import printable

# Properties travel with a test's report, also from another process and into JUnit XML.
REPORT = "tdref report"
_STANDING = "tdref standing"
_PLUGIN_NAME = "tdref-verdicts"


def conclude(test: pytest.Item, results: Sequence[Result], seed: int) -> None:
    """Fail the test, with the reports and no traceback, unless every result is a pass."""
    text = printable("\n\n".join(map(report, results)) + f"\n\n(seed {seed})")
    verdicts = {result.verdict for result in results}
    test.user_properties.append((REPORT, text))
    if verdicts == {"pass"}:
        if any(result.warnings for result in results):
            test.user_properties.append((_STANDING, "warned"))
        return
    if "fail" not in verdicts:
        test.user_properties.append((_STANDING, "unchecked"))
    pytest.fail(text, pytrace=False)


def show_verdicts(config: pytest.Config) -> None:
    """Have this run tell unchecked from failed, and print the warnings on passes."""
    if not config.pluginmanager.has_plugin(_PLUGIN_NAME):
        config.pluginmanager.register(_Display(), _PLUGIN_NAME)


class _Display:
    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        if report.when == "call" and report.failed and _stands(report, "unchecked"):
            return "failed", "U", "UNCHECKED"
        return None

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        warned = [r for r in terminalreporter.stats.get("passed", []) if _stands(r, "warned")]
        if warned:
            terminalreporter.section("passed, with warnings", yellow=True)
            terminalreporter.line("\n\n".join(dict(r.user_properties)[REPORT] for r in warned))


def _stands(report: pytest.TestReport, standing: str) -> bool:
    return (_STANDING, standing) in map(tuple, report.user_properties)
