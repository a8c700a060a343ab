"""One run of a submission on one probe: what surrounds the code while it loads and trains."""

import ast
import inspect
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, wraps
from random import Random
from typing import Any, NamedTuple

from tdref.homework.driving.choices import Choices
from tdref.homework.driving.environment import ProbeEnv, ProbeSpace
from tdref.homework.driving.layouts import Api, Layout
from tdref.homework.driving.own_environment import Survey, take_over
from tdref.homework.driving.probe import Probe, draw_rates
from tdref.homework.driving.tables import read_table
from tdref.homework.driving.watcher import Watcher
from tdref.homework.loading.bystanders import bystanders_of
from tdref.homework.loading.entries import Way
from tdref.homework.loading.host import Loaded
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.standins import DISPLAY_MODULES, GYM_MODULES, StandIn
from tdref.homework.loading.tuning import as_meant, tunable_role
from tdref.homework.loading.usage import Usage
from tdref.homework.recording import EPISODES, EPSILON_FLOOR, Purpose, Run
from tdref.homework.roles import RATES, role_of

_MAKES_ENV = re.compile(r"\.make$|(env|environment|world|grid|walk\w*|maze|cliff|lake)$", re.I)


class Tuned(NamedTuple):
    """A constant of the submission that was given this run's value in place of its `own`."""

    role: str
    name: str
    own: float
    line: int
    in_run: bool


@dataclass
class Plan:
    """What is settled about an entry before any run."""

    program: Program
    way: Way
    reach: Reach
    claims: tuple[str, ...]
    seed: int
    # The roles that the code takes as parameters; constants in these roles are left as they are.
    taken: set[str | None]
    layouts: list[Layout]
    apis: list[Api]
    environments: list[Statement] = field(default_factory=list)
    survey: Survey | None = None
    # Bystanders that raised on the probe, each with the `pass` that takes its place.
    left_out: dict[ast.AST, ast.AST] = field(default_factory=dict)

    @cached_property
    def bystanders(self) -> list[ast.stmt]:
        """The statements that only report on training, outermost first."""
        return bystanders_of(self.program, self.reach)

    @cached_property
    def usage(self) -> Usage:
        """How the code uses its arguments."""
        return Usage(self.program, self.reach)


class Trial:
    """The `Host` of one run."""

    loaded: Loaded

    def __init__(self, plan: Plan, purpose: Purpose, choices: Choices) -> None:
        self.plan, self.choices, self.edits = plan, choices, plan.way.variant.edits | plan.left_out
        self.rng = Random(f"tdref {plan.seed} {purpose}")
        self.layout = layout = choices.pick("layout", plan.layouts)
        self.survey = plan.survey if plan.survey and plan.survey.layout is layout else None
        self.api = self.survey.api if self.survey else choices.pick("api", plan.apis)
        if not self.survey and choices.pick("reset", (False, True)):
            self.api = Api(self.api.fields, not self.api.reset_gives_info)
        self.run = Run(
            purpose, len(layout.states), len(layout.actions), draw_rates(purpose, plan.seed)
        )
        self.run.state_names = [repr(state)[:40] for state in layout.states]
        self.run.action_names = [repr(action)[:40] for action in layout.actions]
        self.watcher = Watcher(self.run, layout, plan.reach.mentions())
        self.probe = Probe(self.run, Random(self.rng.random()), self.watcher)
        self.probe.has_time_limit = "truncated" in self.api.fields
        self.probe_env = ProbeEnv(self.probe, layout, self.api, self.rng.random())
        self.env: Any = self.probe_env
        self.tuned: set[Tuned] = set()
        self.guessed: list[str] = []
        # Whether an argument is the file's own, and so was meant for the file's own task.
        self.borrows = False
        self.handed_to_missing = ""
        self.doubt = ""

    def setting(self, role: str) -> Any:
        """Give this run's value for a rate or for the number of episodes."""
        if role == "episodes":
            # Some code divides by a thousandth of its budget; the probe stops it in good time.
            self.run.episodes_asked = self.choices.pick("budget", (EPISODES, 20_000))
            return self.run.episodes_asked
        if role.endswith("_floor"):
            return round(EPSILON_FLOOR * self.run.rates[role.removesuffix("_floor")], 4)
        return self.run.rates[role]

    def parameter(self, role: str) -> Any:
        """Give a setting that the code takes as a parameter, and is therefore bound to use."""
        if role not in self.run.parameters:
            self.run.parameters.append(role)
        return self.setting(role)

    def constant(self, role: str, name: str, own: float, line: int = 0) -> float:
        if role in self.plan.taken:
            return own
        self.tuned.add(Tuned(role, name, own, line, self.probe.is_open))
        return as_meant(name, own, self.setting(role))  # type: ignore[no-any-return]

    def settle(self, namespace: dict[str, Any], name: str, statement: Statement | None) -> None:
        role, value = role_of(name), namespace.get(name)
        assigns = statement is not None and isinstance(statement.node, ast.Assign)
        if statement in self.plan.environments and isinstance(value, type):
            take_over(value, self.probe_env, self.survey)
        elif statement is self.plan.way.agent and isinstance(value, type):
            self._force_rates(value)
        elif statement is not None and statement.name:
            return
        elif role == "env" and name in self.plan.reach.names:
            if value is None or isinstance(value, StandIn) or statement is None:
                namespace[name] = self.probe_env
        elif role in (*RATES, "episodes") and name not in namespace and assigns:  # after input()
            namespace[name] = self.constant(role, name, self.setting(role))

    def _force_rates(self, agent_class: Any) -> None:
        """Make the submission's own loop build its agent with this run's rates."""
        construct: Callable[..., None] = agent_class.__init__

        @wraps(construct)
        def construct_with_rates(*arguments: Any, **named: Any) -> None:
            given = inspect.signature(construct).bind(*arguments, **named)
            given.apply_defaults()
            for name, value in given.arguments.items():
                role = tunable_role(name, value)
                if role in (*RATES, "epsilon_floor"):
                    given.arguments[name] = as_meant(name, value, self.parameter(role))
            construct(*given.args, **given.kwargs)

        with suppress(TypeError):
            agent_class.__init__ = construct_with_rates

    def answer(self, path: str, arguments: tuple[Any, ...]) -> Any:
        root = path.partition(".")[0]
        if root in DISPLAY_MODULES:
            return None
        wraps_env = bool(arguments) and arguments[0] is self.probe_env
        if _MAKES_ENV.search(path) or (wraps_env and root in GYM_MODULES):
            return self.probe_env
        if path.endswith(".Discrete") and arguments and isinstance(arguments[0], int):
            return ProbeSpace(arguments[0], self.plan.seed)
        if path.endswith(".flatdim") and arguments and isinstance(arguments[0], ProbeSpace):
            return arguments[0].n
        if self.probe.is_open and any(
            one is self.env or isinstance(one, dict) or read_table(one, self.layout, False)
            for one in arguments
        ):
            self.handed_to_missing = path
        return None

    def needs(self, names: Iterable[str]) -> bool:
        return not self.plan.reach.names.isdisjoint(names)

    def gym_names(self) -> dict[str, Any]:
        class Env:
            unwrapped = property(lambda self: self)

            def reset(self, *, seed: int | None = None, options: Any = None) -> None:
                pass

            def close(self) -> None:
                pass

            def __class_getitem__(cls, types: Any) -> type:
                return cls

        return {"Env": Env, "Discrete": ProbeSpace, "__version__": "1.0.0"}
