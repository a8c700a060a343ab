"""Carry out one trial: load the code, start it, and close the recording."""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType
from typing import Any

from tdref.homework.driving import supplies
from tdref.homework.driving.arguments import Binder
from tdref.homework.driving.blame import blame
from tdref.homework.driving.calling import call
from tdref.homework.driving.crash import Fault
from tdref.homework.driving.faults import Enough
from tdref.homework.driving.shapes import SHAPES
from tdref.homework.driving.trial import Plan, Trial, Tuned
from tdref.homework.loading.host import ProgramLoader
from tdref.homework.loading.syntax import name_of, walk_all
from tdref.homework.roles import RATES, role_of
from tdref.homework.stalls import patience

_SUMMARY_ERRORS = (ValueError, IndexError, KeyError, ZeroDivisionError)
_PROFILED_STEPS = 20
_LEARNING_MODULES = ("tdref.learners", "tdref.training", "tdref.batch")
_LEARNING_CALLS = ("__init__", "update", "learn", "train", "batch_td", "batch_mc")


@dataclass
class Outcome:
    """A finished trial, with its fault if it had one."""

    trial: Trial
    fault: Fault | None = None
    constants: tuple[float, ...] = ()
    calls_tdref: bool = False


def carry_out(trial: Trial, loader: ProgramLoader, stall_seconds: float) -> Outcome:
    """Run the trial to its end, whatever the submission does."""
    outcome, result, excused = Outcome(trial), None, None
    trial.watcher.boundary = sys._getframe()
    with patience(None), loader.load(trial.plan.way.start, trial) as trial.loaded:
        trial.watcher.namespaces = [vars(module) for module in trial.loaded.modules.values()]
        binder = Binder(trial)
        at_hand = "tdref" in trial.plan.program.packages() or "tdref.learners" in sys.modules
        spies = at_hand and sys.getprofile() is None
        trial.probe.follows_through = _loops_by_hand(trial)
        try:
            with patience(stall_seconds):
                _prepare(binder)
                trial.probe.is_open = True
                if spies:
                    sys.setprofile(_spot_learners(outcome))
                result = SHAPES[trial.plan.way.shape](binder)
            trial.run.finished = trial.probe.recording
        except Enough:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.fault = Fault.of(trial, error)
            if _only_in_summary(outcome.fault):
                excused, outcome.fault = outcome.fault, None
                trial.run.finished = trial.probe.recording
        finally:
            if spies:
                sys.setprofile(None)
            trial.probe.is_open = False
        if outcome.fault is None:
            outcome.constants = tuple(trial.watcher.finish(result, trial.run.finished))
            _note_firm_rates(trial)
            _note_own_policies(trial)
            if not any(time for table in trial.run.tables for time, _, _ in table.writes):
                outcome.fault = excused  # the episodes were over, but learning had yet to begin
    return outcome


def own_instance(binder: Binder) -> Any:
    """Give an instance of the submission's own environment class: its own, or else a new one."""
    loaded = binder.trial.loaded
    classes = tuple(loaded.value(one) for one in reversed(binder.plan.environments))
    values = [value for module in loaded.modules.values() for value in vars(module).values()]
    made = [value for value in values if isinstance(value, classes)]
    used = [one for one in classes if one.__name__ in binder.plan.reach.names] or classes
    return made[0] if made else call(used[0], binder.bind_own(used[0]))


def _prepare(binder: Binder) -> None:
    trial = binder.trial
    if trial.survey:
        trial.env = own_instance(binder)
    main = trial.loaded.modules.get(trial.plan.program.main)
    binder.given["submission"] = main


def _loops_by_hand(trial: Trial) -> bool:
    """Whether the episodes are counted in a `while` loop, which may never end."""
    loops = [
        node
        for node in walk_all(trial.plan.reach.nodes)
        if isinstance(node, (ast.For, ast.While))
        and "reset" in trial.plan.program.summary(node).attributes
    ]
    return "episodes" in trial.plan.taken and bool(loops) and isinstance(loops[0], ast.While)


def _spot_learners(outcome: Outcome) -> Callable[[FrameType, str, Any], None]:
    """Make a profiler that notices any call into tdref's learners during the first steps."""

    def spot(frame: FrameType, event: str, argument: Any) -> None:
        learning = str(frame.f_globals.get("__name__")).startswith(_LEARNING_MODULES)
        outcome.calls_tdref |= learning and frame.f_code.co_name in _LEARNING_CALLS
        run = outcome.trial.run
        if outcome.calls_tdref or len(run.steps) + run.steps_after_termination > _PROFILED_STEPS:
            sys.setprofile(None)

    return spot


def _only_in_summary(fault: Fault) -> bool:
    """Whether training was over, and only a plot or a report made for another task went wrong."""
    run, probe = fault.trial.run, fault.trial.probe
    trained = probe.episodes >= (run.episodes_asked or 20) - 1 and run.steps[-1].terminated
    return trained and (type(fault.error) in _SUMMARY_ERRORS or not blame(fault, []).mistakes)


def _note_firm_rates(trial: Trial) -> None:
    """A rate is firm if it is a parameter, or a constant that can only be meant for this code."""
    run = trial.run
    for role in RATES:
        held = {v[0] for name, v in run.series.items() if role_of(name.rpartition(".")[2]) == role}
        meant = any(one.role == role and _is_meant(one, trial.plan) for one in trial.tuned)
        if role in run.parameters or (meant and held <= {run.rates[role]}):
            run.firm.append(role)


def _is_meant(constant: Tuned, plan: Plan) -> bool:
    if constant.line:  # a default is set before the run, and callers are free to override it
        spans = (
            range(n.lineno, (n.end_lineno or 0) + 1)
            for n in plan.reach.nodes
            if isinstance(n, ast.stmt)
        )
        return constant.in_run and any(constant.line in span for span in spans)
    if constant.name in plan.reach.mentions() or (
        constant.in_run and constant.name in plan.reach.locals
    ):
        return True
    # A discount that is set and then read nowhere has been forgotten.
    nodes = walk_all(plan.program.main.statements)
    read = any(
        name_of(n) == constant.name and isinstance(getattr(n, "ctx", 0), ast.Load) for n in nodes
    )
    return constant.role == "gamma" and constant.own < 1 and not read


def _note_own_policies(trial: Trial) -> None:
    """Read the fixed policies that off-policy code keeps for itself."""
    if not any(claim.startswith("off_policy") for claim in trial.plan.claims):
        return
    for name, value in trial.watcher.variables():
        role = role_of(name)
        if role in ("policy", "behavior") and role not in trial.run.policies:
            with suppress(BaseException), patience(1):
                if matrix := supplies.read_policy(value, trial.layout):
                    trial.run.policies[role] = matrix
