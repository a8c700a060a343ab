"""Turn the results of files into the results of students."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tdref.homework.claims import claims_of
from tdref.homework.classroom.finding import Found, HandIn
from tdref.homework.classroom.imports import importers
from tdref.homework.results import TITLES, Expectation, Result

ByFile = Mapping[Path, list[Result]]

_MISSING, _NO_ATTEMPT, _ATTEMPT = range(3)


@dataclass(frozen=True)
class Student:
    """A name, taken from the file or folder, and at least one result."""

    name: str
    results: list[Result]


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
        students.append(Student(hand_in.student, _results(hand_in, own, by_file, expect)))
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
    theirs = [r for user in users for r in by_file[user] if _effort(r) > _MISSING]
    if not theirs:
        return by_file[file]
    covered = [result.algorithm for result in theirs if result.verdict != "unchecked"]
    return [
        result
        for result in by_file[file]
        if _effort(result) == _ATTEMPT
        and result.verdict != "unchecked"
        and result.algorithm not in covered
        and result.algorithm in (*claims_of(file.stem), *claims_of(result.entry or ""))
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
        best = _best(hand_in, own, expectation) or _best(hand_in, by_file, expectation)
        results += best or [_missing(hand_in, by_file, expectation)]
    return list(dict.fromkeys(results))


def _best(hand_in: HandIn, by_file: ByFile, expectation: Expectation) -> list[Result]:
    """Every attempt counts. A blank starter or a broken file counts only if there is no attempt."""
    files = [
        [r for r in by_file[file] if answers(r, expectation) and _effort(r) > _MISSING]
        for file in hand_in.code
    ]
    attempts = [results for results in files if _ATTEMPT in map(_effort, results)]
    return [result for results in attempts or files for result in results]


def _missing(hand_in: HandIn, by_file: ByFile, expectation: Expectation) -> Result:
    if len(hand_in.code) == 1 and not hand_in.wrapped:
        said = [r for r in by_file[hand_in.code[0]] if answers(r, expectation)]
        if len(said) == 1:
            return said[0]
    return _absent(hand_in, expectation)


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
    return any(_effort(result) > _MISSING for result in results)


def _effort(result: Result) -> int:
    if "not-implemented" in result.mistakes:
        return _MISSING if result.entry is None else _NO_ATTEMPT
    never_ran = result.verdict == "unchecked" or "crashes" in result.mistakes
    return _NO_ATTEMPT if never_ran and result.entry is None else _ATTEMPT
