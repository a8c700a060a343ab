"""Decide what to check in a program: each entry, or the answer to each expectation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec

from tdref.homework.claims import REFINEMENTS, claims_of, is_outside, is_plain_claim
from tdref.homework.driving.blame import broken_cell_problem, missing_module_problem
from tdref.homework.loading.discovery import find_entries
from tdref.homework.loading.entries import Entry, entry_for
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.source import BrokenCell
from tdref.homework.loading.standins import DISPLAY_MODULES, GYM_MODULES, SLOW_MODULES
from tdref.homework.loading.syntax import Function, name_of, parameters_of, walk_all
from tdref.homework.recording import Problem, Subject
from tdref.homework.results import Expectation
from tdref.homework.roles import words

_HELPERS = {"util", "utils", "helper", "helpers", "plot", "plots", "test", "tests", "env", "config"}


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
        asked = claims and (program.learns() or not _HELPERS & set(words(program.main.path.stem)))
        return found or [lone] * bool(asked or _learns_in_a_loop(program))
    return [task for i in range(len(expect)) for task in _answers(program, found, expect, i)]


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
    return isinstance(statement.node, Function) and "submission" in parameters_of(statement.node)


def _task(program: Program, entry: Entry) -> Task:
    definition = entry.definition
    line = definition.node.lineno
    subject = Subject(entry.name, line, definition.source.place(line), list(entry.claims))
    reach = entry.ways[0].reach(program)
    # One of several loops may only test the policy, with learning switched off.
    subject.learns = reach.learns and not entry.ways[0].variant.drops_code
    subject.is_named = bool(entry.named)
    if _borrows_a_learner(program, reach):
        return Task(subject, Problem("It hands the work to tdref.", ["calls-tdref"]), entry.named)
    return Task(subject, entry, entry.named)


def _borrows_a_learner(program: Program, reach: Reach) -> bool:
    if not reach.names & program.aliases_of("tdref"):
        return False
    from tdref import learners  # only for a submission that imports tdref anyway

    own = {one.name for one in program.definitions()}
    return bool((reach.attributes | reach.names - own) & set(learners.__all__))


def _broken_tasks(program: Program, others: bool) -> list[Task]:
    """Give a task for each answer that does not parse; other broken cells are let be."""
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
        if not source.cell_starts or ".step(" in cell.text or not program.learns():
            subject = Subject(None, cell.line, source.place(cell.line), list(filed))
            tasks.append(Task(subject, broken_cell_problem(source, cell)))
    return tasks


def _is_answer(name: str, cell: BrokenCell, others: bool) -> bool:
    trains = not others and bool({"train", "agent", "learn"} & set(words(name)))
    steps = bool(claims_of(name)) and ".step(" in cell.text and "plot" not in name
    return not is_outside(name) and (is_plain_claim(name) or trains or steps)


def _answers(
    program: Program, found: list[Task], expect: Sequence[Expectation], index: int
) -> list[Task]:
    """Give the tasks for one expectation: by name, else by claims, else what is left."""
    wanted = expect[index]
    algorithm = wanted.algorithm
    if wanted.entry:
        defined = [one for one in program.definitions() if one.name == wanted.entry]
        unparsed = [t for t in found if t.subject.name is None and isinstance(t.work, Problem)]
        tasks = [one for one in found if one.subject.name == wanted.entry]
        fitting = [one for one in tasks if algorithm in one.named]
        tasks = [one for one in fitting if len(one.named) == 1] or fitting or tasks
        tasks = tasks or [_task(program, entry_for(program, one)) for one in defined] or unparsed
    else:
        others = [(one.algorithm,) for one in expect if one.algorithm != algorithm]
        free = [one for one in found if one.named not in others]
        tasks = [one for one in found if one.named == (algorithm,)]
        tasks = tasks or [one for one in free if algorithm in one.named or not one.named] or free
    answers = []
    for task in tasks or [_nothing_found(program, [algorithm], wanted, bool(found))]:
        is_named = task.named == (algorithm,) or (bool(wanted.entry) and len(task.named) < 2)
        subject = replace(task.subject, claims=[algorithm], expectation=index, is_named=is_named)
        work = (
            task.work if isinstance(task.work, Problem) else replace(task.work, claims=(algorithm,))
        )
        kin = {*task.named, *(finer for one in task.named for finer in REFINEMENTS.get(one, ()))}
        subject.names_another = bool(kin) and algorithm not in kin and not wanted.entry
        answers.append(Task(subject, work, task.named))
    return answers


def _learns_in_a_loop(program: Program) -> bool:
    """Whether some code looks like TD learning from sampled steps, in a shape that is not known."""
    summaries = (program.summary(one.node) for one in program.statements[program.main])
    plain = not is_outside(program.main.path.stem)
    return plain and any(one.learns and {"alpha", "reward"} <= one.roles() for one in summaries)


def _missing_base(program: Program) -> str | None:
    """Give a module that is not at hand, from which a class may inherit its learning."""
    classes = [one for one in program.definitions() if not program.is_environment(one)]
    bases = walk_all(base for one in classes for base in getattr(one.node, "bases", ()))
    names = set(map(name_of, bases))
    for package in sorted(program.packages() - GYM_MODULES - DISPLAY_MODULES - SLOW_MODULES):
        inherited = package.isidentifier() and names & program.aliases_of(package)
        if inherited and not program.locate(package) and not find_spec(package):
            return package
    return None


def _nothing_found(
    program: Program, claims: list[str], wanted: Expectation | None, others: bool = False
) -> Task:
    subject = Subject(wanted.entry if wanted else None, None, program.main.path.name, claims)
    if wanted and wanted.entry:
        problem = Problem(
            f"There is no function or class named `{wanted.entry}`.", ["not-implemented"]
        )
    elif not others and (module := _missing_base(program)):
        problem = missing_module_problem(module)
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
