"""Fill in a function's parameters by what their names mean, never by their position."""

import ast
import inspect
import sys
from contextlib import suppress
from random import Random
from typing import Any

from tdref.homework.algorithms import PREDICTION
from tdref.homework.driving import supplies
from tdref.homework.driving.calling import NOTHING, call, parameters
from tdref.homework.driving.faults import CannotDrive
from tdref.homework.driving.tables import is_number
from tdref.homework.driving.trial import Trial
from tdref.homework.loading.standins import StandIn
from tdref.homework.loading.syntax import Function, parameter_roles
from tdref.homework.loading.tuning import as_meant, tunable_role
from tdref.homework.loading.values import calls_of
from tdref.homework.recording import Step
from tdref.homework.roles import RATES, TABLES, role_of, roles_of

_STEPS = 560


class Binder:
    """Makes the arguments of one run. The same name always gets the same object."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.plan, self.layout = trial, trial.plan, trial.layout
        self._usage = trial.plan.usage
        self.made: dict[str, Any] = {}
        self.given: dict[str, Any] = {}
        self.legal_actions_end = False
        claimed = {claim in PREDICTION for claim in self.plan.claims}
        self.predicts = claimed.pop() if len(claimed) == 1 else "q" not in self.plan.reach.roles()

    def bind(self, function: Any, skip: tuple[str, ...] = ()) -> dict[str, Any]:
        """Give the arguments for `function`, apart from those whose roles are in `skip`."""
        wanted = parameters(function)
        roles = roles_of(wanted)
        arguments = {}
        for name in sorted(wanted, key=lambda name: roles[name] not in TABLES):
            if roles[name] in skip:
                continue
            default = wanted[name].default
            value = self._value(function, name, roles[name], default)
            if value is NOTHING and default is NOTHING:
                value, self.trial.borrows = self.own(function, name), True
            if value is not NOTHING:
                arguments[name] = self.trial.watcher.roots[name] = value
            elif default is NOTHING:
                raise CannotDrive(f"tdref does not know what to pass for `{name}`.")
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                arguments |= self._keyed(function, name, {})
        return arguments

    def bind_own(self, function: Any) -> dict[str, Any]:
        """Give the arguments that the submission itself passes for the required parameters."""
        wanted = parameters(function).items()
        return {name: self.own(function, name) for name, one in wanted if one.default is NOTHING}

    def own(self, function: Any, name: str) -> Any:
        """Give what the submission itself passes for a parameter, or its global of that name."""
        expressions: list[ast.expr] = []
        for site in calls_of(self.plan.program, getattr(function, "__name__", "")):
            given = dict(zip(parameters(function), site.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in site.keywords}
            expressions += [given[name]] if name in given else []
        for expression in expressions:
            with suppress(Exception):
                if not isinstance(value := self.evaluate(expression), StandIn):
                    return value
        return self.trial.loaded.namespace(self.plan.program.main).get(name, NOTHING)

    def evaluate(self, expression: ast.expr) -> Any:
        """Give the value of an expression among the submission's global variables."""
        main, tree = self.plan.program.main, ast.fix_missing_locations(ast.Expression(expression))
        return eval(compile(tree, str(main.path), "eval"), self.trial.loaded.namespace(main))

    def _value(self, function: Any, name: str, role: str | None, default: Any) -> Any:
        chosen = self.plan.way.variant.arguments
        if expression := chosen.get(name) or chosen.get(role or ""):
            return self.evaluate(expression)
        if name in self.given or role in self.given:
            return self.given.get(name, self.given.get(role or ""))
        if name in self._usage.environments:
            role = "env"
        if role in (None, "counts") and name in self._usage.budgets:
            role = "episodes"
        if role is None and any(
            o == name and role_of(k) in RATES for o, k in self._usage.keys_read
        ):
            role = "config"
        if role == "training" and (default is NOTHING or default is False):
            return True
        open_default = default is NOTHING or default is None
        if role in (*RATES, "epsilon_floor", "alpha_floor", "episodes"):
            if role == "epsilon" and tunable_role(name, default) == "episodes":
                role = "episodes"
            settable = open_default or is_number(default)
            return as_meant(name, default, self.trial.parameter(role)) if settable else NOTHING
        if role == "steps":
            return (
                _STEPS if default is NOTHING or (is_number(default) and default > 10) else NOTHING
            )
        if role in ("env", "n_states", "n_actions"):
            layout = self.layout
            sizes = {"n_states": layout.size, "n_actions": len(layout.actions)}
            return NOTHING if isinstance(default, str) else sizes.get(role, self.trial.env)
        optional = role in ("config", "legal_actions") or (
            role in ("policy", "behavior") and (self.predicts or role == "behavior")
        )
        if default is not NOTHING and not optional:
            return NOTHING
        if name not in self.made:
            self.made[name] = self._make(function, name, role, default)
        return self.made[name]

    def _make(self, function: Any, name: str, role: str | None, default: Any) -> Any:
        env = self.trial.probe_env
        if role in (*TABLES, "counts"):
            return self._table(function, name, role)
        if role in ("policy", "behavior"):
            return self._policy(function, name, role)
        if role == "config":
            return self._settings(function, name, default)
        if role == "generator":
            return self._first_of(name, [*self._own_options(function, name, role), self._episode])
        if role == "legal_actions":
            self.legal_actions_end = True
            return self._legal_actions
        if role == "rng":
            numpy = sys.modules.get("numpy")
            makers = [numpy.random.default_rng, numpy.random.RandomState] if numpy else []
            return self._first_of(name, [*makers, Random])(self.plan.seed % 2**32)
        if role in ("action_space", "observation_space"):
            space, own = getattr(env, role), self.own(function, name)
            return self._first_of(name, [space.n, space] if is_number(own) else [space, space.n])
        if role in ("actions", "states"):
            return self._first_of(name, [list(getattr(env, role)), len(getattr(env, role))])
        if role == "decay" and self.own(function, name) is NOTHING:
            return 0.999 if self._usage.decay_multiplies else 0.0001
        plain: dict[str, Any] = {"seed": 1, "runs": 1, "switch": False, "interval": 50}
        plain["env_name"] = "Probe-v0"
        plain["make_env"] = lambda *arguments, **named: self.trial.env
        return plain.get(role or "", NOTHING)

    def _first_of(self, name: str, options: list[Any]) -> Any:
        self.trial.guessed.append(name)
        return self.trial.choices.pick(name, options)

    def _legal_actions(self, state: Any) -> list[Any]:
        ended = self.layout.state_number(state) == self.trial.probe.terminal
        return [] if ended and self.legal_actions_end else list(self.layout.actions)

    def _table(self, function: Any, name: str, role: str | None) -> Any:
        own = NOTHING if self.plan.way.shape == "update" else self.own(function, name)
        forms = [*supplies.ARRAY_FORMS, *supplies.DICT_FORMS]
        if self._usage.tables_are_dicts:
            forms = [*supplies.DICT_FORMS]
        question = "counts" if role == "counts" else "table"
        form = self.trial.choices.pick(question, forms if own is NOTHING else ["own", *forms])
        if form == "own":
            return own
        self.trial.guessed.append(name)
        of_states = role == "v" or (role != "q" and self.predicts)
        width = 0 if of_states else len(self.layout.actions)
        at_zero = role == "counts" or self.trial.run.purpose in ("time_limit", "ties")
        rng = None if at_zero else self.trial.rng
        return supplies.make_table(form, self.layout, width, rng)

    def _policy(self, function: Any, name: str, role: str) -> Any:
        trial = self.trial
        off_policy = "behavior" in roles_of(parameters(function)).values()
        if self.plan.claims == ("off_policy_mc_control",) and not off_policy:
            role = "behavior"
        own = self._own_options(function, name, "policy")
        forms: list[Any] = list(supplies.POLICY_FORMS)
        forms = forms + own if self.predicts or role == "behavior" else own + forms
        if role == "behavior" or not off_policy:
            form = trial.choices.pick("policy", forms)
        else:  # the target is most likely in the form of the behaviour policy
            form = trial.choices.pick("target", [trial.choices.pick("policy", forms), *forms])
        trial.guessed.append(name)
        if not isinstance(form, str):
            policy = call(form, self.bind(form)) if isinstance(form, type) else form
            if (self.predicts or off_policy) and (
                found := supplies.read_policy(policy, self.layout)
            ):
                trial.run.policies[role] = found
            return policy
        fixed = form == "actions" or (form == "action" and off_policy)
        matrix = trial.run.policies[role] = supplies.policy_matrix(role, self.layout, fixed)
        trial.run.supplied_policies = True
        return supplies.make_policy(form, matrix, self.layout, Random(trial.rng.random()))

    def _own_options(self, function: Any, name: str, role: str) -> list[Any]:
        """Give the submission's own policies or episode generators, the likeliest first."""
        program, options = self.plan.program, []
        passed = self.own(function, name)
        for definition in program.definitions():
            reach, node = program.whole(definition), definition.node
            if reach.learns or definition.source not in self.trial.loaded.modules:
                continue
            roles = reach.roles() | (parameter_roles(node) if isinstance(node, Function) else set())
            if reach.steps if role == "generator" else "epsilon" in roles and not reach.steps:
                options.append(self.trial.loaded.namespace(definition.source).get(definition.name))
        options = [one for one in options if one is not None]
        if role == "generator" and not options and passed is not NOTHING:
            self.trial.doubt = f"tdref made the episodes for `{name}`, as (state, action, reward)."
        if passed is NOTHING or (role == "generator" and not options):
            return options
        return [type(passed), passed] if type(passed) in options else [passed, *options]

    def _episode(self, *arguments: Any) -> list[tuple[Any, Any, float]]:
        probe, layout = self.trial.probe, self.layout
        steps: list[Step] = []
        self.trial.run.chooses_actions = self.trial.probe.has_time_limit = False
        probe.reset()
        while not steps or not steps[-1].terminated:
            steps.append(probe.step(self.trial.rng.randrange(len(layout.actions))))
        return [(layout.states[one.state], layout.actions[one.action], one.reward) for one in steps]

    def _settings(self, function: Any, name: str, default: Any) -> Any:
        """Start from the submission's own configuration, and set each key whose role is known."""
        own = self.own(function, name)
        own = default if own is NOTHING else own
        if isinstance(own, dict):
            values = dict(own)
        else:
            public = [key for key in dir(own) if not key.startswith("_")]
            values = {} if own is NOTHING else {key: getattr(own, key) for key in public}
        self.trial.guessed.append(name)
        return supplies.Settings(values | self._keyed(function, name, values))

    def _keyed(self, function: Any, name: str, values: dict[str, Any]) -> dict[str, Any]:
        """Give a value for each key that the code reads from a configuration or from **kwargs."""
        keys = [key for key in values if role_of(str(key)) in RATES]
        keys += [
            key
            for owner, key in self._usage.keys_read
            if owner == name or role_of(owner) == "config"
        ]
        found = {}
        for key in keys:
            role = role_of(key)
            if role not in ("config", "counts", "agent", *TABLES):
                kept = role not in ("policy", "behavior", "legal_actions")
                found[key] = self._value(
                    function, key, role, values.get(key, NOTHING) if kept else NOTHING
                )
        return {key: value for key, value in found.items() if value is not NOTHING}
