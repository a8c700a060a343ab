"""A class's results as text, JSON and CSV.

The text and the CSV quote students, so whoever prints them first spells out control characters.
"""

import csv
import io
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from tdref.homework.algorithms import TITLES
from tdref.homework.classroom.collating import ClassResults
from tdref.homework.results import Result

_JSON_FIELDS = ("file", "entry", "algorithm", "verdict", "mistakes", "warnings", "message")
_FORMULA_STARTS = ("=", "+", "-", "@")
_VERDICTS = {"pass": "passed", "fail": "failed", "unchecked": "unchecked"}
_MOST_MISTAKES_LISTED = 5


def heading(result: Result) -> str:
    """One line that says what was checked, and where it is."""
    title = TITLES[result.algorithm] + ": " if result.algorithm else ""
    entry = f"{result.entry} in " if result.entry else ""
    return _one_line(f"{title}{entry}{result.file}")


def report(result: Result) -> str:
    """One result in full. The message is indented, so nothing in it can pose as a verdict."""
    ids = ", ".join((*result.mistakes, *result.warnings))
    first_line = f"{result.verdict.upper()}  {heading(result)}" + (f"  [{ids}]" if ids else "")
    return f"{first_line}\n{indent(result.message, '    ')}".rstrip()


def notes(checked: ClassResults, seed: int) -> list[str]:
    """What was left out, the commonest mistakes of a class, and last the totals and the seed."""
    lines = [_one_line(f"Left out: {path} {why}.") for path, why in checked.left_out.items()]
    lines += [
        _one_line(f"Taken as one student: {one.name}, who has several {one.repeated_name}.")
        for one in checked.students
        if one.repeated_name
    ]
    mistakes = Counter(mistake for result in checked.results for mistake in result.mistakes)
    repeated = [f"{name} ({n})" for name, n in mistakes.most_common(_MOST_MISTAKES_LISTED) if n > 1]
    if len(checked.students) > 1 and repeated:
        lines.append(f"Commonest mistakes: {', '.join(repeated)}.")
    verdicts = Counter[str](result.verdict for result in checked.results)
    totals = ", ".join(f"{verdicts[v]} {word}" for v, word in _VERDICTS.items() if verdicts[v])
    among = f" in {len(checked.students)} submissions" if len(checked.students) > 1 else ""
    return [*lines, f"{totals}{among} (seed {seed})"]


def nothing_found(checked: ClassResults, paths: Sequence[Path]) -> str:
    """Why there is nothing to check, in one line."""
    if len(paths) == 1 and paths[0] in checked.left_out:
        return f"{paths[0]} {checked.left_out[paths[0]]}"
    return (
        f"found nothing to check in {', '.join(map(str, paths))}: "
        "no function, class or script there looks like a learning algorithm"
    )


def as_text(checked: ClassResults, seed: int) -> str:
    """Every report, with the totals last, where they stay on the screen."""
    return "\n\n".join([*map(report, checked.results), "\n".join(notes(checked, seed))])


def as_json(checked: ClassResults) -> str:
    """One object, in ASCII."""
    results = [{name: getattr(r, name) for name in _JSON_FIELDS} for r in checked.results]
    return json.dumps({"results": results}, indent=2)


def as_csv(checked: ClassResults, seed: int) -> str:
    """One row for each result."""
    sheet = io.StringIO()
    # Quoted throughout, for spreadsheets that also split cells at semicolons.
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(["student", *_JSON_FIELDS, "seed"])
    for student in checked.students:
        for result in student.results:
            values = [student.name, *(getattr(result, name) for name in _JSON_FIELDS)]
            writer.writerow([*map(_cell, values), seed])
    return sheet.getvalue().removesuffix("\n")


def _cell(value: str | tuple[str, ...] | None) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    text = " ".join(value) if isinstance(value, tuple) else (value or "").replace("\0", r"\x00")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _one_line(text: str) -> str:
    return text.replace("\n", r"\n")
