"""Check one submission: a child process records it, and this process judges the recordings."""

import ast
import inspect
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tdref.homework.judging.finding import Finding, failure
from tdref.homework.judging.verdict import judge
from tdref.homework.limits import MEMORY_BYTES, OUT_OF_MEMORY
from tdref.homework.loading.source import Unreadable, read_source
from tdref.homework.process import run_child
from tdref.homework.recording import Problem, Recording, Subject
from tdref.homework.reporting.message import report
from tdref.homework.results import DEFAULT_SEED, DEFAULT_TIMEOUT, Expectation, Result

Adapter = Callable[..., Any] | str | Path


class _Judged(NamedTuple):
    subject: Subject
    recording: Recording
    finding: Finding


def check_submission(
    path: str | Path,
    *,
    expect: Iterable[Expectation] = (),
    strict: bool = False,
    seed: int = DEFAULT_SEED,
    timeout: float = DEFAULT_TIMEOUT,
    adapter: Adapter | None = None,
) -> list[Result]:
    """Give a result for each answer in a `.py` file or notebook, or for each expectation.

    Whatever the submission does ends in a result; only a bad `adapter` or `timeout` raises.
    """
    if not 0 < timeout < 1e6:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout}")
    expect = list(expect)
    request = {
        "path": str(Path(path).absolute()),
        "expect": [(one.algorithm, one.entry) for one in expect],
        "seed": seed,
        "adapter": None if adapter is None else _locate(adapter),
    }
    judged = [_Judged(s, r, _judge(r, s.claims)) for s, r in _record(request, timeout)]
    groups = [judged]
    if expect:
        groups = [_answering(judged, index, one) for index, one in enumerate(expect)]
    chosen = [one for group in groups for one in _relevant(group, bool(expect))]
    # Two positions of a switch may come to the same thing.
    distinct = {
        (s.name, s.line, s.expectation, f.algorithm, f.verdict, *f.mistakes, *f.warnings): (
            s,
            f,
            r.hints,
        )
        for s, r, f in chosen
    }
    return [report(str(path), *one, strict) for one in distinct.values()]


def _judge(recording: Recording, claims: list[str]) -> Finding:
    try:
        return judge(recording, claims)
    except Exception as error:  # one odd recording must not cost a class its results
        return judge(Recording(problem=Problem.own_fault(error)), claims)


def _locate(adapter: Adapter) -> tuple[str, str | None]:
    """Give the adapter's file and name, which is all that the child needs to load it."""
    name = getattr(adapter, "__qualname__", "") if callable(adapter) else None
    file = inspect.getsourcefile(adapter) if inspect.isfunction(adapter) else adapter
    try:
        source = read_source(Path(str(file)))
    except Unreadable as error:
        raise ValueError(f"the adapter's file, {file}, cannot be read: {error}") from error
    if source.broken:
        raise ValueError(f"{source.place(source.broken[0].line)}: {source.broken[0].reason}")
    functions = [one for one in source.statements if isinstance(one, ast.FunctionDef)]
    takers = [one.name for one in functions if "submission" in [a.arg for a in one.args.args]]
    if not takers or (name is not None and name not in takers):
        raise ValueError(
            f"an adapter is a function at the top level of a file, with a parameter named "
            f"`submission`; {name or file} is not or has none"
        )
    return str(source.path.absolute()), name


def _record(request: dict[str, Any], timeout: float) -> list[tuple[Subject, Recording]]:
    """Run children until each subject has a recording, so that one's exit costs no other."""
    deadline, file = time.monotonic() + timeout, Path(request["path"]).name
    done: list[tuple[Subject, Recording]] = []
    while True:
        left = max(deadline - time.monotonic(), 0.001)
        reply, status = run_child({**request, "skip": len(done), "timeout": left})
        if reply.subjects is None:
            why = f"within {timeout:g} s" if status is None else f"(exit status {status})"
            problem = Problem(f"tdref could not get as far as running the code {why}.")
            return [*done, (Subject(None, None, file, []), Recording(problem=problem))]
        done += zip(reply.subjects, reply.recordings, strict=False)
        rest = reply.subjects[len(reply.recordings) :]
        done += [(one, Recording(problem=_abrupt_end(status, timeout))) for one in rest[:1]]
        if status is None:
            late = Problem(f"The {timeout:g} s for this submission were used up before its turn.")
            return done + [(one, Recording(problem=late)) for one in rest[1:]]
        if len(rest) <= 1 or len(done) > 100:
            return done


def _abrupt_end(status: int | None, timeout: float) -> Problem:
    if status is None:
        return Problem(f"The code was still running after {timeout:g} s.", ["never-finishes"])
    if status == OUT_OF_MEMORY:
        return Problem(f"The code used more than {MEMORY_BYTES >> 30} GB of memory.", ["crashes"])
    return Problem(f"The code ended its process, with exit status {status}.", ["crashes"])


def _answering(judged: list[_Judged], index: int, wanted: Expectation) -> list[_Judged]:
    """Give what answers an expectation; trouble with the whole file answers all of them."""
    own = [one for one in judged if one.subject.expectation == index]
    if own and all(one.subject.names_another and one.finding.verdict != "pass" for one in own):
        names = ", ".join(f"`{one.subject.name}`" for one in own)
        finding = failure(
            f"It has only code named for other algorithms: {names}.", "not-implemented"
        )
        finding.algorithm = wanted.algorithm
        file = own[0].subject.place.partition(", ")[0]
        return [_Judged(Subject(None, None, file, [wanted.algorithm]), Recording(), finding)]
    own = [o for o in own if not o.subject.names_another or o.finding.verdict == "pass"]
    whole = [one for one in judged if one.subject.expectation is None] or judged
    return own or [
        one._replace(finding=replace(one.finding, algorithm=wanted.algorithm)) for one in whole[:1]
    ]


def _relevant(group: list[_Judged], expected: bool) -> list[_Judged]:
    """Settle the code that was tried only in case it was an answer, and is something else."""

    def is_other(one: _Judged) -> bool:
        return not one.subject.is_named and "wrong-algorithm" in one.finding.mistakes

    def is_helper(one: _Judged) -> bool:
        return one.finding.idle and not (one.subject.is_named or one.subject.learns)

    answers = [one for one in group if not is_other(one) and not is_helper(one)]
    if not answers:
        return ([one for one in group if is_other(one)] or [o for o in group if o.subject.claims])[
            :1
        ]
    if expected:
        return answers
    # Beside the answer that the file is named for, another algorithm is there for comparison.
    compared = (o._replace(finding=_judge(o.recording, [])) if is_other(o) else o for o in group)
    return [one for one in compared if not is_helper(one)]
