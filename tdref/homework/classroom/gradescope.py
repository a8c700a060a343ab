"""Gradescope's results.json."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tdref.homework.algorithms import TITLES
from tdref.homework.classroom.collating import ClassResults, answers
from tdref.homework.classroom.formats import heading, report
from tdref.homework.results import Expectation, Result


@dataclass(frozen=True)
class Grade:
    """One test on Gradescope's page: all of its points, or none."""

    name: str
    points: float
    passed: bool
    output: str


def grades(checked: ClassResults, expect: Sequence[Expectation]) -> list[Grade]:
    """A point for each expectation, which gives all students one total; else for each result."""
    if not expect:
        return [_grade(heading(result), [result]) for result in checked.results]
    return [
        _grade(
            TITLES[expectation.algorithm] + (f": {expectation.entry}" if expectation.entry else ""),
            [result for result in student.results if answers(result, expectation)],
        )
        for student in checked.students
        for expectation in expect
    ]


def as_gradescope(grades: Iterable[Grade], output: str) -> str:
    """The file's text. `output` stands above the tests."""
    tests = [
        {
            "name": grade.name,
            "score": grade.points if grade.passed else 0,
            "max_score": grade.points,
            "status": "passed" if grade.passed else "failed",
            "output": grade.output,
            "visibility": "visible",
        }
        for grade in grades
    ]
    # Gradescope refuses a file that has neither tests nor a score.
    score = {} if tests else {"score": 0}
    return json.dumps({**score, "output": output, "tests": tests}, indent=2)


def _grade(name: str, results: list[Result]) -> Grade:
    passed = bool(results) and all(result.verdict == "pass" for result in results)
    return Grade(name, 1, passed, "\n\n".join(map(report, results)))
