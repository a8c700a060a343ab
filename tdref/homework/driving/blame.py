"""Whose fault an exception is. It counts against a submission only if tdref cannot be the cause."""

import re

from tdref.homework.driving.alibis import may_be_ours
from tdref.homework.driving.crash import Fault
from tdref.homework.driving.faults import BadAction, CannotDrive
from tdref.homework.loading.program import Program
from tdref.homework.loading.source import BrokenCell, Source
from tdref.homework.loading.standins import NeedsModule
from tdref.homework.loading.syntax import (
    Function,
    is_stub,
)
from tdref.homework.recording import Problem
from tdref.homework.stalls import Stalled

_TEMPLATE = re.compile(r"TODO|your code|code here|fill (this )?in|FIXME|___|\?\?\?", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"=\s*(#|$)|\.\.\.|___|\?\?|<\w[^>]*>|^\s*(return|if|while|for)\s*:?\s*(#|$)"
)
_PYTHON_2 = {"xrange", "raw_input", "unicode", "long", "reduce", "basestring"}


def broken_cell_problem(source: Source, cell: BrokenCell) -> Problem:
    """Describe code that does not parse."""
    shown = f"  {source.quote(cell.line)}\n  {cell.reason}"
    if "Missing parentheses in call" in cell.reason:
        return Problem(f"This is Python 2, and tdref runs Python 3:\n{shown}")
    near = "".join(source.lines[cell.line - 1 : cell.line])
    empty = "expected an indented block" in cell.reason and _TEMPLATE.search(cell.text)
    if empty or _PLACEHOLDER.search(near) or _TEMPLATE.search(near):
        return Problem(
            f"A blank is still to be filled in:\n{shown}", ["not-implemented", "crashes"]
        )
    return Problem(f"The code does not parse:\n{shown}", ["crashes"])


def missing_module_problem(path: str) -> Problem:
    """Say what to install."""
    module = path.partition(".")[0]
    return Problem(
        f"The code needs `{path}`, and the module `{module}` could not be loaded. If it is a "
        "course file, put it beside the submission; if it is a library, install it."
    )


def blame(fault: Fault, others: list[Fault]) -> Problem:
    """Judge the fault of the likeliest call, given how the other calls ended."""
    error, plan = fault.error, fault.trial.plan
    if isinstance(error, NeedsModule):
        return missing_module_problem(str(error))
    start = plan.way.start
    bodies = [start.node] if isinstance(start.node, Function) else []
    bodies += [m for name, m in plan.program.methods(start).items() if name != "__init__"]
    if (
        isinstance(error, CannotDrive)
        and all(map(is_stub, bodies))
        and not fault.trial.loaded.missing
    ):
        return Problem("It has no body yet.", ["not-implemented"])
    if isinstance(error, CannotDrive):
        return Problem(str(error), adapter_helps=True)
    functions = [one.node for one in plan.reach.definitions if isinstance(one.node, Function)]
    unwritten = ["not-implemented"] * (not plan.reach.may_learn or any(map(is_stub, functions)))
    if isinstance(error, Stalled):
        place = f"\n  {fault.source.quote(fault.line)}" if fault.source else ""
        text = f"The code ran on and on without taking a step. It was stopped here:{place}"
        return Problem(text, ["never-finishes", *unwritten * _is_marked(fault)])
    if isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
        problem = _name_problem(fault, plan.program)
        if problem:
            return problem
    main = fault.trial.loaded.modules.get(plan.program.main)
    if isinstance(error, AttributeError) and main and error.obj is main:  # an adapter asked for it
        absent = Problem(f"The submission does not define `{error.name}`.", ["not-implemented"])
        return _name_problem(fault, plan.program) or absent
    if _is_placeholder(fault):
        return Problem(f"A part is still to be written:\n{fault.shown()}", ["not-implemented"])
    if base := getattr(fault.trial.watcher.roots.get("agent"), "missing_base", None):
        return missing_module_problem(base)
    if may_be_ours(fault, others):
        missing = fault.trial.loaded.missing
        lacking = f"\nThese modules could not be loaded: {', '.join(missing)}." if missing else ""
        text = f"The code raised, perhaps because of how tdref called it:\n{fault.shown()}{lacking}"
        return Problem(text, adapter_helps=True)
    return Problem(
        f"The code raised:\n{fault.shown()}", ["crashes", *unwritten * _is_marked(fault)]
    )


def _name_problem(fault: Fault, program: Program) -> Problem | None:
    """Explain a missing name that the submission does define, or may have imported."""
    name = "".join(re.findall(r"'(\w+)'", str(fault.error))[-1:])
    for source in program.statements:
        for cell in source.broken:
            if re.search(rf"^(def |class )?{name}\b", cell.text, re.MULTILINE):
                return broken_cell_problem(source, cell)
    cause = fault.trial.loaded.failures.get(name)
    if isinstance(cause, NeedsModule):
        return missing_module_problem(str(cause))
    others = (one for group in program.statements.values() for one in group)
    bound = any(name in one.binds and one is not fault.trial.plan.way.start for one in others)
    text = "\n".join(line for source in program.statements for line in source.lines)
    unseen = re.search(r"^\s*%(run|load|pylab)\b(?!_)|\bexec\(", text, re.MULTILINE)
    starred = any(f"from {module} import *" in text for module in fault.trial.loaded.missing)
    if not (bound or unseen or starred or name in _PYTHON_2):
        return None
    if starred and not bound:
        return missing_module_problem(fault.trial.loaded.missing[0])
    why = f"setting it raised {type(cause).__name__}: {cause}" if cause else "tdref did not set it"
    return Problem(f"The code needs `{name}`, but {why}.\n{fault.shown()}", adapter_helps=True)


def _is_placeholder(fault: Fault) -> bool:
    error, reach = fault.error, fault.trial.plan.reach
    if isinstance(error, NotImplementedError):
        return fault.source is not None
    if isinstance(error, BadAction):
        return error.action is Ellipsis or (error.action is None and not reach.learns)
    if isinstance(error, SystemExit):
        return any(re.search("not_?(defined|implemented)", one.lower()) for one in reach.mentions())
    marked = _is_marked(fault) and not fault.trial.loaded.missing
    return "ellipsis" in fault.text or ("NoneType" in fault.text and marked)


def _is_marked(fault: Fault) -> bool:
    """Whether the file bears a template's marks."""
    lines = fault.source.lines if fault.source else []
    return any(_TEMPLATE.search(line) or line.strip() in ("pass", "...") for line in lines)
