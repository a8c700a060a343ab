"""Why an exception may be the doing of tdref's probe or its call, and not of the submission."""

import ast
import re

from tdref.homework.driving.crash import Fault
from tdref.homework.driving.faults import BadAction
from tdref.homework.driving.trial import Trial
from tdref.homework.loading.standins import GYM_MODULES, NeedsModule
from tdref.homework.loading.syntax import (
    bound_names,
    name_of,
    roles_in,
    walk_all,
)
from tdref.homework.roles import TABLES, role_of
from tdref.homework.stalls import Stalled

_OURS = re.compile(r"Probe[A-Z]|StandIn|SuppliedPolicy|Settings|_Listing|_Chances|'Bar'|tdref")
_ABOUT_FORM = re.compile(r"Key|Index|indices|array|list|dict|tuple|subscript|iterable|attribute")
# The probe's rewards are not whole, nor of one sign, and its states form no grid.
_ABOUT_THE_TASK = re.compile(
    r"format code 'd'|slices, not (numpy.)?float|non-int of type|cannot reshape"
    r"|math domain|expected a (posi|nonneg)"
)
_SURROUNDINGS = (EOFError, OSError, ImportError, AssertionError, StopIteration)


def is_settled(fault: Fault) -> bool:
    """Whether no other way of calling the code could get past this."""
    return isinstance(fault.error, (Stalled, NotImplementedError, MemoryError, SystemExit))


def is_beside_the_point(fault: Fault) -> bool:
    """Whether a bystander raised, and plainly because the task is the probe and not its own."""
    error, statement = fault.error, fault.bystander
    if statement is None or is_settled(fault):
        return False
    if isinstance(error, NameError):
        return _was_left_out(fault)
    if isinstance(error, AssertionError):
        return bool(roles_in(statement) & {"env", "reward"})
    if isinstance(error, KeyError):
        return "info" in fault.code
    if "NoneType" in fault.text:
        return bool(re.search("render|frame|img|image", fault.code))
    surroundings = isinstance(error, (OSError, EOFError, NeedsModule))
    divides = "/" in fault.code and "float" in fault.text  # which gives a float on any task
    of_the_task = _OURS.search(fault.text) or (_ABOUT_THE_TASK.search(fault.text) and not divides)
    return surroundings or bool(of_the_task)


def may_be_ours(fault: Fault, others: list[Fault]) -> bool:
    """Whether right code could have raised this, given how the other calls ended."""
    error, trial, text = fault.error, fault.trial, fault.text
    if isinstance(error, (NameError, MemoryError, RecursionError, SystemExit)):
        return _was_left_out(fault)
    roles = {role_of(word) for word in re.findall(r"\w+", fault.code)}
    if trial.doubt and isinstance(error, (AttributeError, TypeError, LookupError)):
        return True
    if trial.borrows and isinstance(error, LookupError):
        return True
    if fault.source is None or _meets_tdref(fault) or trial.plan.left_out or "was removed" in text:
        return True
    if isinstance(error, _SURROUNDINGS) or fault.code.strip().startswith("raise"):
        return True
    if fault.bystander and (is_beside_the_point(fault) or _counts_rewards(fault)):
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


def _was_left_out(fault: Fault) -> bool:
    names = (name for one in fault.trial.plan.left_out for name in bound_names(one))
    return any(f"'{name}'" in fault.text for name in names)


def _meets_tdref(fault: Fault) -> bool:
    """Whether the error or its line involves something that tdref put in the place of the real."""
    trial = fault.trial
    replaced = {*GYM_MODULES, *(name.partition(".")[0] for name in trial.loaded.missing)}
    aliases = {alias for package in replaced for alias in trial.plan.program.aliases_of(package)}
    return bool(aliases & set(re.findall(r"\w+", fault.code)) or _OURS.search(fault.text))


def _counts_rewards(fault: Fault) -> bool:
    """Whether this may be a tally, such as of wins, that the probe's rewards leave empty."""
    tallies = re.search(r"rew|win|succe|score|goal", fault.code, re.IGNORECASE)
    return bool(tallies) and isinstance(fault.error, (ArithmeticError, ValueError))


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
