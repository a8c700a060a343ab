"""Decide what to check in a program: each entry, or the answer to each expectation."""

from collections.abc import Sequence
from dataclasses import dataclass

from tdref.homework.claims import claims_of, is_outside, is_plain_claim
from tdref.homework.driving.blame import broken_cell_problem
from tdref.homework.loading.entries import Entry, entry_for, find_entries
from tdref.homework.loading.program import Program, Statement
from tdref.homework.loading.source import BrokenCell
from tdref.homework.loading.syntax import parameters_of
from tdref.homework.recording import Problem, Subject
from tdref.homework.results import Expectation
from tdref.homework.roles import words


@dataclass
class Task:
    """A subject, with the entry to drive, or the reason why there is none."""

    subject: Subject
    work: Entry | Problem
    # What the subject's own name claims, as opposed to its file's.
    named: tuple[str, ...] = ()


def plan_tasks(program: Program, expect: Sequence[Expectation]) -> list[Task]:
    """Give the tasks in the order of the file, or of the expectations."""
    found = [_task(program, entry) for entry in find_entries(program)]
    found = sorted(found + _broken_tasks(program, bool(found)), key=lambda t: t.subject.line or 0)
    if not expect:
        claims = claims_of(program.main.path.stem)
        lone = _nothing_found(program, list(claims), None)
        asked = is_plain_claim(program.main.path.stem) or (claims and _learns_somewhere(program))
        return found or [lone] * bool(asked or _learns_in_a_loop(program))
    return [
        task
        for index, one in enumerate(expect)
        for task in _answers(program, found, expect, index, one)
    ]


def adapter_tasks(
    program: Program, adapters: list[Statement], expect: Sequence[Expectation]
) -> list[Task]:
    """Give a task for each adapter, or for the adapter of each expectation."""
    tasks = []
    place = program.main.path.name
    for index, wanted in enumerate(expect or [None]):
        named = [one for one in adapters if wanted and wanted.algorithm in claims_of(one.name)]
        for adapter in named or adapters[: 1 if wanted else None]:
            entry = entry_for(program, adapter)
            entry.claims = (
                (wanted.algorithm,) if wanted else entry.named or claims_of(program.main.path.stem)
            )
            used = [one for one in program.reach(adapter).definitions if one.source is program.main]
            first = next((one for one in used if one.name), None)
            subject = Subject(adapter.name, 1, place, list(entry.claims), index if wanted else None)
            if first:
                subject.name, subject.line = first.name, first.node.lineno
                subject.place = program.main.place(first.node.lineno)
            tasks.append(Task(subject, entry))
    return tasks


def is_adapter(statement: Statement) -> bool:
    """Whether this is a function that takes the `submission`."""
    return hasattr(statement.node, "args") and "submission" in parameters_of(statement.node)  # type: ignore[arg-type]


def _task(program: Program, entry: Entry) -> Task:
    definition = entry.definition
    line = definition.node.lineno
    subject = Subject(entry.name, line, definition.source.place(line), list(entry.claims))
    subject.certain = bool(entry.named) or entry.ways[0].reach(program).learns
    return Task(subject, entry, entry.named)


def _broken_tasks(program: Program, others: bool) -> list[Task]:
    """Give a task for each answer that does not parse. A broken cell beside the answer is let be."""
    source, tasks = program.main, []
    filed = claims_of(source.path.stem)
    for cell in source.broken:
        problem = broken_cell_problem(source, cell)
        answers = {n: at for n, at in cell.definitions().items() if _is_answer(n, cell, others)}
        for name, line in answers.items():
            subject = Subject(name, line, source.place(line), list(claims_of(name) or filed))
            tasks.append(Task(subject, problem, claims_of(name)))
    if source.broken and not tasks and not others:
        cell = next((one for one in source.broken if ".step(" in one.text), source.broken[0])
        if not source.cell_starts or ".step(" in cell.text or not _learns_somewhere(program):
            subject = Subject(None, cell.line, source.place(cell.line), list(filed))
            tasks.append(Task(subject, broken_cell_problem(source, cell)))
    return tasks


def _is_answer(name: str, cell: BrokenCell, others: bool) -> bool:
    trains = not others and bool({"train", "agent", "learn"} & set(words(name)))
    steps = bool(claims_of(name)) and ".step(" in cell.text and "plot" not in name
    return not is_outside(name) and (is_plain_claim(name) or trains or steps)


def _answers(
    program: Program,
    found: list[Task],
    expect: Sequence[Expectation],
    index: int,
    wanted: Expectation,
) -> list[Task]:
    algorithm, certain = wanted.algorithm, True
    if wanted.entry:
        tasks = [one for one in found if one.subject.name == wanted.entry] or [
            _task(program, entry_for(program, one))
            for one in program.definitions()
            if one.name == wanted.entry
        ]
        tasks = tasks or [
            one for one in found if one.subject.name is None and isinstance(one.work, Problem)
        ]
    else:
        others = {one.algorithm for one in expect} - {algorithm}
        free = [t for t in found if not (len(t.named) == 1 and t.named[0] in others)]
        tasks = [one for one in found if one.named == (algorithm,)]
        tasks = tasks or [one for one in free if algorithm in one.named or not one.named] or free
        certain = all(one.named == (algorithm,) for one in tasks)
    if not tasks:
        tasks = [_nothing_found(program, [algorithm], wanted, bool(found))]
    answers = []
    for task in tasks:
        old, work = task.subject, task.work
        subject = Subject(old.name, old.line, old.place, [algorithm], index, certain)
        if isinstance(work, Entry):
            work = Entry(work.definition, work.ways, work.named, (algorithm,))
        answers.append(Task(subject, work, task.named))
    return answers


def _learns_somewhere(program: Program) -> bool:
    return any(program.summary(one.node).learns for one in program.statements[program.main])


def _learns_in_a_loop(program: Program) -> bool:
    """Whether some code looks like TD learning from sampled steps, in a shape that is not known."""
    summaries = (program.summary(one.node) for one in program.statements[program.main])
    plain = not is_outside(program.main.path.stem)
    return plain and any(one.learns and {"alpha", "reward"} <= one.roles() for one in summaries)


def _nothing_found(
    program: Program, claims: list[str], wanted: Expectation | None, others: bool = False
) -> Task:
    subject = Subject(wanted.entry if wanted else None, None, program.main.path.name, claims)
    if wanted and wanted.entry:
        problem = Problem(
            f"There is no function or class named `{wanted.entry}`.", ["not-implemented"]
        )
    elif not others and any(
        program.summary(s).may_learn for m in program.statements for s in m.statements
    ):
        text = (
            "It has what looks like an update, but tdref found no code that calls `env.step`, no "
            "agent class and no update function that it can run."
        )
        problem = Problem(text, adapter_helps=True)
    else:
        problem = Problem("tdref found no code for it.", ["not-implemented"])
    return Task(subject, problem)
