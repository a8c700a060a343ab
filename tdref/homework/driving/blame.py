"""Whose fault an exception is. It counts against a submission only if tdref cannot be the cause."""

import ast
import re
import traceback
from dataclasses import dataclass

from tdref.homework.driving.faults import BadAction, CannotDrive
from tdref.homework.driving.trial import Trial
from tdref.homework.loading.program import Program
from tdref.homework.loading.source import BrokenCell, Source
from tdref.homework.loading.standins import GYM_MODULES, NeedsModule
from tdref.homework.loading.syntax import Function, is_stub, name_of, walk_all
from tdref.homework.recording import Problem
from tdref.homework.roles import TABLES, role_of
from tdref.homework.stalls import Stalled

_OURS = re.compile(r"ProbeEnv|ProbeSpace|StandIn|SuppliedPolicy|Settings|_Listing|_Chances|tdref")
_TEMPLATE = re.compile(r"TODO|your code|code here|fill (this )?in|FIXME|___|\?\?\?", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"=\s*(#|$)|\.\.\.|___|\?\?|<\w[^>]*>|^\s*(return|if|while|for)\s*:?\s*(#|$)"
)
_ABOUT_FORM = re.compile(r"Key|Index|indices|array|list|dict|tuple|subscript|iterable|attribute")
_PYTHON_2 = {"xrange", "raw_input", "unicode", "long", "reduce", "basestring"}
_SURROUNDINGS = (EOFError, OSError, ImportError, AssertionError, StopIteration)


@dataclass
class Fault:
    """An exception that ended a run, and the last line of the submission that it passed through."""

    trial: Trial
    error: BaseException
    source: Source | None
    line: int

    @classmethod
    def of(cls, trial: Trial, error: BaseException) -> "Fault":
        """Find where the exception arose."""
        sources = {str(source.path): source for source in trial.plan.program.statements}
        fault = cls(trial, error, None, 0)
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in sources:
                fault.source, fault.line = sources[frame.f_code.co_filename], line or 0
        error.__traceback__ = None  # lets go of the memory that the run took
        return fault

    @property
    def text(self) -> str:
        """The exception as Python would print it."""
        return f"{type(self.error).__name__}: {str(self.error)[:300]}".removesuffix(": ")

    @property
    def signature(self) -> tuple[int, str]:
        """What stays the same when the same thing goes wrong again."""
        return self.line, re.sub(r"[\d.]+", "", self.text)

    @property
    def code(self) -> str:
        """The text of the line."""
        return "".join(self.source.lines[self.line - 1 : self.line]) if self.source else ""

    def shown(self) -> str:
        """The exception under its line."""
        return (
            f"  {self.source.quote(self.line)}\n  {self.text}" if self.source else f"  {self.text}"
        )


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


def is_settled(fault: Fault) -> bool:
    """Whether no other way of calling the code could get past this."""
    return isinstance(fault.error, (Stalled, NotImplementedError, MemoryError, SystemExit))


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
    if _may_be_ours(fault, others):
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


def _may_be_ours(fault: Fault, others: list[Fault]) -> bool:
    error, trial, text = fault.error, fault.trial, fault.text
    if isinstance(error, (NameError, MemoryError, RecursionError, SystemExit)):
        return False
    roles = {role_of(word) for word in re.findall(r"\w+", fault.code)}
    if trial.doubt and isinstance(error, (AttributeError, TypeError, LookupError)):
        return True
    if (
        fault.source is None
        or _OURS.search(text)
        or (trial.borrows and isinstance(error, LookupError))
    ):
        return True
    if isinstance(error, _SURROUNDINGS) or fault.code.strip().startswith("raise"):
        return True
    if trial.guessed and not _fails_in_every_form(fault, others):
        return True
    if isinstance(error, BadAction):
        return not isinstance(error.action, (int, float, type(None))) and not _is_numpy_number(
            error
        )
    if "values to unpack" in text or "unhashable" in text or "non-iterable" in text:
        return not GYM_MODULES & trial.plan.program.packages() or bool(trial.plan.environments)
    if re.search(r"'(int|tuple)' object|module '", text):
        return "state" in roles or "module '" in text
    if isinstance(error, KeyError):
        return not (roles & set(TABLES) and _starts_empty(trial))
    if type(error) is IndexError:
        sizes = {str(trial.layout.size), str(len(trial.layout.actions))}
        bounds = re.findall(r"with size (\d+)", text)
        return "out of range" in text or not sizes.issuperset(bounds) or bool(trial.survey)
    own_task = any(f"'{one.name}'" in text for one in trial.plan.environments)
    return own_task or bool(trial.plan.environments and not trial.survey)


def _is_numpy_number(error: BadAction) -> bool:
    return getattr(error.action, "shape", None) == ()


def _fails_in_every_form(fault: Fault, others: list[Fault]) -> bool:
    """Whether the arguments whose form tdref had to guess have nothing to do with it."""
    setting = fault.trial.layout, fault.trial.api
    alike = [one for one in others if (one.trial.layout, one.trial.api) == setting]
    here = [one.signature == fault.signature for one in alike if one.line == fault.line]
    mentions_guess = set(re.findall(r"\w+", fault.code)) & set(fault.trial.guessed)
    about_form = _ABOUT_FORM.search(fault.text) or any(
        role_of(n) not in TABLES for n in mentions_guess
    )
    return sum(here) > 1 and (all(here) or not mentions_guess or not about_form)


def _starts_empty(trial: Trial) -> bool:
    """Whether the table is a bare `{}` that no loop fills with the states of some other task."""
    nodes = list(walk_all(trial.plan.reach.nodes))
    tables = [
        n for n in nodes if isinstance(n, ast.Assign) and role_of(name_of(n.targets[0])) in TABLES
    ]
    loops = [n for n in nodes if isinstance(n, ast.For) and not trial.plan.program.summary(n).steps]
    filled = any(node in tables for node in walk_all(loops))
    return not filled and any(ast.unparse(one.value) in ("{}", "dict()") for one in tables)
