"""`tdref check`: check homework against the book's algorithms."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tdref.cli.progress import Progress
from tdref.homework.algorithms import ALGORITHMS
from tdref.homework.classroom import formats
from tdref.homework.classroom.checking import Options, check_class
from tdref.homework.classroom.collating import ClassResults
from tdref.homework.classroom.finding import find
from tdref.homework.classroom.gradescope import as_gradescope, grades
from tdref.homework.results import DEFAULT_SEED, DEFAULT_TIMEOUT, Expectation
from tdref.terminal.text import printable

ALL_PASSED = 0
SOME_FAILED = 1
SOME_UNCHECKED = 3

_SECONDS_IN_A_DAY = 86_400


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="a .py file, a notebook, or a folder with a file or a subfolder for each student",
    )
    add(
        "--expect",
        action="append",
        default=[],
        metavar="ALGORITHM[=NAME]",
        help="check for this algorithm, in the function or class NAME, and fail if it is missing; "
        f"may be repeated. One of {', '.join(ALGORITHMS)}",
    )
    add("--strict", action="store_true", help="count warnings as failures")
    add(
        "--seed",
        type=int,
        default=DEFAULT_SEED,
        metavar="N",
        help="picks the probe environments (default: %(default)s)",
    )
    add(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="the time limit for each file (default: %(default)g)",
    )
    add(
        "--format",
        choices=["text", "json", "csv", "gradescope"],
        default="text",
        help="default: text",
    )
    parser.epilog = (
        "Exit status: 0 if all pass, 1 if any fails, 3 if none fails but some are unchecked, "
        "2 for a wrong call or nothing to check."
    )


def run(arguments: Namespace) -> int:
    """Check, print, and give the worst verdict's exit status."""
    try:
        options = _options(arguments)
        checked = _check(arguments, options)
    except (ValueError, OSError, KeyboardInterrupt) as error:
        if arguments.format == "gradescope":
            # With no results file, the student would see only that the autograder broke.
            print(as_gradescope([], printable(f"tdref: {str(error) or 'interrupted'}")))
        raise
    _show(checked, options, arguments.format)
    verdicts = {result.verdict for result in checked.results}
    if "fail" in verdicts:
        return SOME_FAILED
    return SOME_UNCHECKED if "unchecked" in verdicts else ALL_PASSED


def _options(arguments: Namespace) -> Options:
    if not 0 < arguments.timeout <= _SECONDS_IN_A_DAY:
        raise ValueError(f"--timeout must be above 0 and at most a day, not {arguments.timeout}")
    expect = list(dict.fromkeys(map(Expectation.parse, arguments.expect)))
    return Options(expect, arguments.strict, arguments.seed, arguments.timeout)


def _check(arguments: Namespace, options: Options) -> ClassResults:
    # Gradescope runs once for each student, on a folder that is all theirs.
    found = find(arguments.paths, folder_is_one_student=arguments.format == "gradescope")
    with Progress("checking") as progress:
        checked = check_class(found, options, progress)
    if checked.empty:
        raise ValueError(formats.nothing_found(checked, arguments.paths))
    return checked


def _show(checked: ClassResults, options: Options, form: str) -> None:
    if form == "text":
        print(printable(formats.as_text(checked, options.seed)))
        return
    notes = printable("\n".join(formats.notes(checked, options.seed)))
    if form == "json":
        print(formats.as_json(checked))
    elif form == "csv":
        print(printable(formats.as_csv(checked, options.seed)))
    else:
        print(as_gradescope(grades(checked, options.expect), notes))
    sys.stdout.flush()
    print(notes, file=sys.stderr)
