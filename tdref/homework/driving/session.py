"""Record one entry: find a way of calling it that runs, then run it on every probe."""

import ast
import heapq
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count

from tdref.homework.claims import claims_of
from tdref.homework.driving.alibis import is_beside_the_point, is_settled
from tdref.homework.driving.arguments import Binder
from tdref.homework.driving.blame import blame, missing_module_problem
from tdref.homework.driving.choices import Choices
from tdref.homework.driving.crash import Fault
from tdref.homework.driving.layouts import apis_for, layouts_for
from tdref.homework.driving.own_environment import survey
from tdref.homework.driving.runner import Outcome, carry_out, own_instance
from tdref.homework.driving.trial import Plan, Trial
from tdref.homework.loading.entries import Entry, Way
from tdref.homework.loading.hints import read_hints
from tdref.homework.loading.host import ProgramLoader
from tdref.homework.loading.program import Statement
from tdref.homework.loading.standins import GYM_MODULES, NeedsModule
from tdref.homework.loading.syntax import Function, name_of, parameter_roles, walk_all
from tdref.homework.recording import MAIN_PURPOSES, Problem, Purpose, Recording, Run
from tdref.homework.roles import role_of
from tdref.homework.stalls import Stalled, patience

_HAZARDS: tuple[Purpose, ...] = ("time_limit", "shared_terminal")
_MAX_ATTEMPTS = 150
_SEARCH_SECONDS = 4.0


def record(loader: ProgramLoader, entry: Entry, seed: int, stall_seconds: float) -> Recording:
    """Try the entry's ways in turn, until one runs or shows the code to be at fault."""
    recordings = []
    for way in entry.ways:
        recording = _Session(loader, _plan(loader, entry, way, seed), stall_seconds).record()
        if way.variant.drops_code and not any(run.steps for run in recording.runs):
            text = "The code trains in several loops, and one did not run alone. Give each "
            recording.problem = Problem(f"{text}algorithm a function of its own.")
        if recording.problem is None or recording.problem.mistakes:
            return recording
        recordings.append(recording)
    return recordings[-1]


def _plan(loader: ProgramLoader, entry: Entry, way: Way, seed: int) -> Plan:
    program = loader.program
    reach = way.reach(program)
    takers = [way.start.node] if isinstance(way.start.node, Function) else []
    for definition in filter(None, (way.start, way.agent)):
        methods = program.methods(definition)
        takers += [m for name, m in methods.items() if name == "__init__" or name.endswith("train")]
    taken = {role for function in takers for role in parameter_roles(function)}
    plan = Plan(
        program, way, reach, entry.claims, seed, taken, layouts_for(program), apis_for(reach)
    )
    environments = [one for one in program.definitions() if program.is_environment(one)]
    if environments and reach.steps:
        _survey_own_environment(loader, replace(plan, environments=[]), environments, plan)
    plan.environments = environments
    return plan


def _survey_own_environment(
    loader: ProgramLoader, untouched: Plan, environments: list[Statement], plan: Plan
) -> None:
    trial = Trial(untouched, "mixed", Choices({}))
    with loader.load(plan.way.start, trial) as trial.loaded:
        untouched.environments = [e for e in environments if e.source in trial.loaded.modules]
        namespaces = [vars(module) for module in trial.loaded.modules.values()]
        listed = [v for one in namespaces for k, v in one.items() if role_of(k) == "actions"]
        for api in plan.apis:
            with suppress(Exception, NeedsModule, Stalled), patience(2):
                plan.survey = survey(own_instance(Binder(trial)), api, next(iter(listed), None))
                plan.layouts.insert(0, plan.survey.layout)
                return


class _Session:
    def __init__(self, loader: ProgramLoader, plan: Plan, stall_seconds: float) -> None:
        self._loader, self._plan, self._stall_seconds = loader, plan, stall_seconds
        self._hints = read_hints(plan.program, plan.reach)

    def record(self) -> Recording:
        """Search the open choices best first: a change that leads to a new error is progress."""
        order, deadline = count(), time.process_time() + _SEARCH_SECONDS
        queue: list[tuple[tuple[int, int], int, dict[str, int]]] = [((0, 0), next(order), {})]
        faults: list[Fault] = []
        unread: list[Outcome] = []
        tried: list[dict[str, int]] = []
        while queue and len(tried) < _MAX_ATTEMPTS and time.process_time() < deadline:
            answers = heapq.heappop(queue)[2]
            if answers in tried:
                continue
            tried.append(answers)
            choices = Choices(answers)
            outcomes = self._main_runs(choices)
            last = outcomes[-1]
            if last.calls_tdref:
                return self._refusal(Problem("It hands the work to tdref.", ["calls-tdref"]))
            if last.fault and self._leave_out(last.fault):
                heapq.heappush(queue, ((-1, 0), next(order), tried.pop()))
                continue
            if last.fault is None and _shows_its_table(last.trial.run):
                return self._complete(outcomes, answers, faults)
            following = choices.neighbours()
            if last.fault is None:
                unread = unread or outcomes
                following = [
                    one for one in following if "getter" in one and "getter" not in answers
                ]
                of_states = _learned(last.trial.run, 1) and "q" not in self._plan.reach.roles()
                if not answers and not of_states:
                    following += [one for one in choices.neighbours() if "layout" in one]
            elif is_settled(last.fault) and not answers:
                return self._refusal(blame(last.fault, []))
            stale = last.fault is not None and last.fault.signature in [f.signature for f in faults]
            faults += filter(None, [last.fault])
            for one in following:
                heapq.heappush(queue, ((int(stale), len(one)), next(order), one))
        if unread:
            return self._complete(unread, unread[0].trial.choices.answers, faults)
        return self._refusal(blame(_likeliest(faults), faults))

    def _leave_out(self, fault: Fault) -> bool:
        """Do without the statement that raised, if it has no bearing on learning."""
        statement, plan = fault.bystander, self._plan
        if statement is None or not is_beside_the_point(fault):
            return False
        plan.left_out[statement] = ast.Pass()
        self._hints.left_out.append(plan.program.main.quote(statement.lineno))
        return True

    def _main_runs(self, choices: Choices) -> list[Outcome]:
        outcomes = []
        for purpose in MAIN_PURPOSES:
            outcomes.append(self._run(purpose, choices))
            last = outcomes[-1]
            if last.fault or last.calls_tdref or not last.trial.run.tables:
                break
        return outcomes

    def _run(self, purpose: Purpose, choices: Choices) -> Outcome:
        return carry_out(Trial(self._plan, purpose, choices), self._loader, self._stall_seconds)

    def _refusal(self, problem: Problem) -> Recording:
        return Recording(hints=self._hints, problem=problem)

    def _complete(
        self, outcomes: list[Outcome], answers: dict[str, int], faults: list[Fault]
    ) -> Recording:
        trial = outcomes[0].trial
        if answers.get("reset") and len(trial.api.fields) > 3 and not trial.loaded.missing:
            return self._refusal(self._mixed_apis(faults[0]))
        if trial.handed_to_missing and not _learned(trial.run):
            return self._refusal(missing_module_problem(trial.handed_to_missing))
        if not trial.run.steps and self._plan.reach.may_learn and not self._plan.reach.steps:
            text = "The code learns from steps of its own making, and never calls `env.step`."
            return self._refusal(Problem(text, adapter_helps=True))
        if trial.run.tables and trial.run.steps:
            claims, purposes = self._plan.claims, list(_HAZARDS)
            if not claims or any("expected" in claim for claim in claims):
                purposes.append("ties")
            hazards = (self._run(purpose, Choices(answers)) for purpose in purposes)
            outcomes = [*outcomes, *(one for one in hazards if one.fault is None)]
        seen = [value for one in outcomes[:1] for value in one.constants]
        self._hints.constants = list(dict.fromkeys([*seen, *self._hints.constants]))
        doubt = trial.doubt
        if trial.handed_to_missing:
            doubt = f"`{trial.handed_to_missing}` was called, and its module could not be loaded."
        if self._plan.environments and not trial.survey and self._plan.reach.steps:
            doubt = "tdref could not work out the states and actions of your environment class."
        program = self._plan.program
        if trial.survey and _reads_more_of_env(self._plan, trial.survey.changing):
            doubt = "It reads attributes of your environment that tdref's probe leaves as they are."
        if (
            not self._plan.reach.learns
            and not claims_of(self._plan.way.start.name)
            and program.learns()
        ):
            doubt = doubt or "The update seems to be elsewhere."
        return Recording([one.trial.run for one in outcomes], self._hints, None, doubt)

    def _mixed_apis(self, fault: Fault) -> Problem:
        text = (
            "The code reads `reset` as one Gym API and `step` as the other. Gymnasium gives "
            f"(state, info) and five values; old Gym gives the state and four.\n{fault.shown()}"
        )
        five = "truncated" in fault.trial.api.fields
        on_gym = (
            five or GYM_MODULES & self._plan.program.packages()
        ) and not self._plan.environments
        return Problem(text, ["crashes"] if on_gym else [], adapter_helps=not on_gym)


def _learned(run: Run, width: int | None = None) -> bool:
    tables = [table for table in run.tables if width in (None, table.width)]
    return any(len({entry for _, entry, _ in t.writes}) < len(t.writes) for t in tables)


def _shows_its_table(run: Run) -> bool:
    """Whether the run is fit to judge, or another number of actions should be tried."""
    taken = {step.action for step in run.steps}
    for table in run.tables:
        held = {entry % table.width for _, entry, _ in table.writes}
        named = table.returned or role_of(table.name) in ("v", "table")
        if (table.width == 1 and named) or (table.width > 1 and len(held | taken) == run.n_actions):
            return True
    return not run.steps


def _likeliest(faults: list[Fault]) -> Fault:
    """Give the fault of the call that got furthest on the first layout."""
    usual = [
        f for f in faults if not f.trial.choices.answers.keys() & {"layout", "reset", "budget"}
    ]
    return max(
        usual, key=lambda one: (one.trial.run.purpose != "mixed", min(len(one.trial.run.steps), 2))
    )


def _reads_more_of_env(plan: Plan, changing: set[str]) -> bool:
    attributes = [one for one in walk_all(plan.reach.nodes) if isinstance(one, ast.Attribute)]
    return any(one.attr in changing and role_of(name_of(one.value)) == "env" for one in attributes)
