"""Turn the results of files into the results of students."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from pathlib import Path

from tdref.homework.algorithms import TITLES
from tdref.homework.claims import claims_of
from tdref.homework.classroom.finding import Found, HandIn
from tdref.homework.classroom.imports import importers
from tdref.homework.results import Expectation, Result

ByFile = Mapping[Path, list[Result]]


class _Effort(IntEnum):
    """How surely a result is about the student's answer for its algorithm."""

    MISSING = auto()
    OTHER_WORK = auto()
    BLANK_OR_BROKEN = auto()
    UNNAMED_ATTEMPT = auto()
    ATTEMPT = auto()


@dataclass(frozen=True)
class Student:
    """A name, taken from the file or folder, and at least one result."""

    name: str
    results: list[Result]
    repeated_name: str | None = None


@dataclass(frozen=True)
class ClassResults:
    """Every student, and why the other files are nobody's. `empty`: no file held any homework."""

    students: list[Student]
    left_out: dict[Path, str]
    empty: bool

    @property
    def results(self) -> list[Result]:
        """All the results, student by student."""
        return [result for student in self.students for result in student.results]


def collate(found: Found, by_file: ByFile, expect: Sequence[Expectation]) -> ClassResults:
    """Give each hand-in its results, or else a reason for leaving it out."""
    importers_of = importers(list(by_file))
    own = {file: _own_results(file, by_file, importers_of) for file in by_file}
    # A file that only runs a submission beside it is part of that submission.
    runs = {user: file for file in own if _holds_work(own[file]) for user in importers_of[file]}

    students, left_out = [], dict(found.left_out)
    for hand_in in found.hand_ins:
        if not any(_holds_work(own[file]) for file in hand_in.code):
            users = [u for f in hand_in.code for u in importers_of[f] if u not in hand_in.code]
            if users:
                left_out[hand_in.path] = f"is imported by {users[0]}"
                continue
            if hand_in.path in runs:
                left_out[hand_in.path] = f"only uses {runs[hand_in.path]}"
                continue
        results = _results(hand_in, own, by_file, expect)
        students.append(Student(hand_in.student, results, hand_in.repeated_name))
    sought = expect or any(own.values()) or any(hand_in.wrapped for hand_in in found.hand_ins)
    return ClassResults(students, left_out, empty=not (students and sought))


def answers(result: Result, expectation: Expectation) -> bool:
    """Whether this result bears on that expectation."""
    same_name = None in (result.entry, expectation.entry) or result.entry == expectation.entry
    return result.algorithm == expectation.algorithm and same_name


def _own_results(file: Path, by_file: ByFile, importers_of: dict[Path, list[Path]]) -> list[Result]:
    """A module that a submission imports is not itself a submission.

    Its algorithms still count if they are named as such and the importer does not have them:
    q_learning.py may borrow a helper from sarsa.py.
    """
    users = [user for user in importers_of[file] if file not in _all_importers(user, importers_of)]
    theirs = [result for user in users for result in by_file[user]]
    if not _holds_work(theirs):
        return by_file[file]
    covered = [
        result.algorithm
        for result in theirs
        if result.verdict != "unchecked" and _effort(result) > _Effort.OTHER_WORK
    ]
    return [
        result
        for result in by_file[file]
        if _effort(result) == _Effort.ATTEMPT
        and result.verdict != "unchecked"
        and result.algorithm in _claims(result)
        and result.algorithm not in covered
    ]


def _all_importers(file: Path, importers_of: dict[Path, list[Path]]) -> list[Path]:
    """Those that import `file` directly or through others; in a circle, none is a mere module."""
    reached = list(importers_of[file])
    for user in reached:
        reached += [other for other in importers_of[user] if other not in reached]
    return reached


def _results(
    hand_in: HandIn, own: ByFile, by_file: ByFile, expect: Sequence[Expectation]
) -> list[Result]:
    if not expect:
        return [r for file in hand_in.code for r in own[file]] or [_absent(hand_in, None)]
    results = []
    for expectation in expect:
        effort, best = _best(hand_in, own, expectation)
        if effort <= _Effort.OTHER_WORK:
            effort, best = _best(hand_in, by_file, expectation)
        if effort <= _Effort.OTHER_WORK and hand_in.wrapped:
            best = []  # the answer may be in there
        elif effort == _Effort.MISSING and len(best) > 1:
            best = []  # one result says it for all the files
        results += best or [_absent(hand_in, expectation)]
    return list(dict.fromkeys(results))


def _best(
    hand_in: HandIn, by_file: ByFile, expectation: Expectation
) -> tuple[_Effort, list[Result]]:
    """All that bears on the expectation, in the files that come nearest to answering it."""
    files = [[r for r in by_file[file] if answers(r, expectation)] for file in hand_in.code]
    most = max(map(_most_effort, files), default=_Effort.MISSING)
    return most, [r for results in files if _most_effort(results) == most for r in results]


def _absent(hand_in: HandIn, expectation: Expectation | None) -> Result:
    """The result of a student in whose work nothing was found, so that they still have a row."""
    algorithm = expectation.algorithm if expectation else None
    result = Result(str(hand_in.path), None, algorithm, "unchecked")
    if hand_in.wrapped:
        name = hand_in.wrapped[0].name
        advice = "Unpack or rename it, so that there is a readable .py or .ipynb file."
        return replace(result, message=f"tdref cannot look inside {name}. {advice}")
    names = ", ".join(file.name for file in hand_in.code)
    where = f"in {names}" if names else "here: there is no .py file or notebook"
    if expectation is None:
        return replace(result, message=f"tdref found nothing to check {where}.")
    named = f" named {expectation.entry}" if expectation.entry else ""
    message = f"There is no {TITLES[expectation.algorithm]}{named} {where}."
    return replace(result, verdict="fail", mistakes=("not-implemented",), message=message)


def _holds_work(results: list[Result]) -> bool:
    return _most_effort(results) > _Effort.MISSING


def _most_effort(results: list[Result]) -> _Effort:
    return max(map(_effort, results), default=_Effort.MISSING)


def _effort(result: Result) -> _Effort:
    unwritten = "not-implemented" in result.mistakes
    if result.verdict == "pass":
        return _Effort.ATTEMPT
    if unwritten and result.line is None:
        return _Effort.MISSING
    named = result.algorithm in _claims(result)
    if not named and ("wrong-algorithm" in result.mistakes or claims_of(result.entry or "")):
        return _Effort.OTHER_WORK
    never_ran = result.verdict == "unchecked" or "crashes" in result.mistakes
    if unwritten or (never_ran and result.entry is None):
        return _Effort.BLANK_OR_BROKEN
    return _Effort.ATTEMPT if named else _Effort.UNNAMED_ATTEMPT


def _claims(result: Result) -> tuple[str, ...]:
    return claims_of(result.entry or "") or claims_of(Path(result.file).stem)
