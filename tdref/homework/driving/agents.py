"""Build an agent, and work out from its methods how it is meant to be run."""

import ast
import re
from typing import Any

from tdref.homework.claims import claims_of
from tdref.homework.driving.arguments import Binder
from tdref.homework.driving.calling import NOTHING, call, parameters
from tdref.homework.driving.faults import CannotDrive
from tdref.homework.driving.stepping import Method, Pupil
from tdref.homework.loading.program import Reach, Statement
from tdref.homework.loading.syntax import LOOPS, parameter_roles, stores_entry, walk_all
from tdref.homework.roles import TABLES, role_of, words

_SETS_UP = r"(agent )?(init|initiali[sz]e|setup|configure)"
_STARTS = r"(on )?((start|begin|new) episode|episode (start|begin)|reset episode)"
_ENDS = r"(on )?((end|stop|finish)( of)? episode|episode (end|done)|(decay|anneal).*|.* decay)"
_ENDS += r"|update (epsilon|eps|exploration.*)"
_ACTS = ("action", "act", "choose", "select", "pick", "epsilon", "policy", "move", "sample")
_LEARNS = ("update", "learn", "step", "train", "observe")
DRAWS = {"random", "rand", "choice", "choices", "sample", "flipCoin", "rng", "randint", "uniform"}


def build_agent(binder: Binder, definition: Statement) -> Any:
    """Construct the agent, and call its `agent_init` or the like."""
    agent_class = binder.trial.loaded.value(definition)
    agent = binder.trial.watcher.roots["agent"] = call(agent_class, binder.bind(agent_class))
    for name in binder.plan.program.methods(definition):
        if re.fullmatch(_SETS_UP, " ".join(words(name))) and not name.startswith("_"):
            call(getattr(agent, name), binder.bind(getattr(agent, name)))
    return agent


class Anatomy:
    """The public methods of an agent class, sorted by what they do."""

    def __init__(self, binder: Binder, definition: Statement, agent: Any) -> None:
        self._binder, self._agent = binder, agent
        program = binder.plan.program
        self._nodes = {
            name: node
            for name, node in program.methods(definition).items()
            if not name.startswith("_") and callable(getattr(type(agent), name, None))
        }
        self._roles = {name: parameter_roles(node) for name, node in self._nodes.items()}
        self._reach: dict[str, Reach] = {
            name: program.reach(definition, methods=[name]) for name in self._nodes
        }
        self._only = binder.plan.way.method

    def trainer(self) -> Any:
        """Give the method that runs episodes and learns from them, if there is one."""
        names = [n for n, reach in self._reach.items() if reach.steps and reach.may_learn]
        names = [n for n in names if self._only in (None, n)] or [
            n for n, reach in self._reach.items() if reach.steps and n in ("train", "learn")
        ]

        def rank(name: str) -> tuple[bool, ...]:
            loops = any(isinstance(one, LOOPS) for one in ast.walk(self._nodes[name]))
            named = bool({"train", "learn", "fit"} & set(words(name)) or claims_of(name))
            return "episodes" in self._roles[name], loops, named, not self._is_called(name, names)

        return getattr(self._agent, max(names, key=rank)) if names else None

    def getter(self) -> Any:
        """Give the method that reads Q(s, a), or else V(s)."""
        for wanted in ({"state", "action"}, {"state"}):
            for name, roles in self._roles.items():
                if roles == wanted and {"q", "qvalue", "v", "value"} & set(words(name)):
                    return getattr(self._agent, name)
        return None

    def pupil(self) -> Pupil:
        """Describe the agent to tdref's own loop."""
        hearing = [n for n, r in self._roles.items() if r & {"reward", "episode", "transition"}]
        hearing = [n for n in hearing if n == self._only] or hearing
        if not hearing:
            raise CannotDrive("tdref found no method that takes a reward or runs episodes.")
        ends = [n for n in hearing if not self._roles[n] & {"state", "episode", "transition"}]
        name = max([n for n in hearing if n not in ends] or hearing, key=self._learning_rank)
        hear = self._method(name)
        one_state = len({"state", "next_state"} & set(hear.names)) == 1
        if one_state and "action" not in hear.names and (ends or "done" not in hear.names):
            return self._start_step_end(hear, self._method(ends[0]) if ends else hear)
        act = self._actor(name)
        pupil = Pupil(hear, list(hear.names), self._method(act) if act else None)
        pupil.end_mark = hear.end_mark
        pupil.hearing_acts = "next_action" not in hear.names and self._returns_action(name)
        pupil.before_episode, pupil.after_episode = self._hooks(_STARTS), self._hooks(_ENDS)
        if not self._reach[name].may_learn:  # it only remembers, and another method learns
            later = [n for n in self._idle() if self._reach[n].may_learn][:1]
            hooks = [getattr(self._agent, n) for n in later]
            if "next_state" in hear.names and not any("mc" in c for c in self._binder.plan.claims):
                pupil.after_step = hooks
            else:
                pupil.after_episode = list(dict.fromkeys([*hooks, *pupil.after_episode]))
        self._note_doubt({name, act}, pupil)
        if (
            not any(map(stores_entry, walk_all(self._reach[name].nodes)))
            and self._reach[name].learns
        ):
            self._binder.trial.doubt = f"`{name}` leaves it to its caller to store the new value."
        return pupil

    def _start_step_end(self, step: Method, end: Method) -> Pupil:
        starts = [n for n in self._nodes if {"start", "begin"} & set(words(n))]
        starts = starts or [
            n for n, roles in self._roles.items() if roles == {"state"} and self._remembers(n)
        ]
        if not starts:
            raise CannotDrive("tdref found no method that starts an episode.")

        def hear(reward: float, next_state: Any, done: bool, **rest: Any) -> Any:
            return (end if done else step)(reward=reward, state=next_state, next_state=next_state)

        return Pupil(hear, ["reward", "done"], self._method(starts[0]), hearing_acts=True)

    def _method(self, name: str) -> Method:
        return Method(getattr(self._agent, name), self._binder)

    def _learning_rank(self, name: str) -> tuple[int, ...]:
        """Prefer the method that takes a whole step and nothing unknown, then learns from it."""
        wanted = parameters(getattr(self._agent, name)).values()
        known = all(role_of(one.name) or one.default is not NOTHING for one in wanted)
        outermost = not self._is_called(name, [n for n in self._nodes if "done" in self._roles[n]])
        order = [-i for i, word in enumerate(_LEARNS) if word in words(name)]
        reach, whole = self._reach[name], "next_state" in self._roles[name]
        return known, whole, reach.learns, reach.may_learn, outermost, max(order, default=-9)

    def _is_called(self, name: str, by: list[str]) -> bool:
        summary = self._binder.plan.program.summary
        return any(name in summary(self._nodes[other]).attributes for other in by if other != name)

    def _actor(self, learner: str) -> str | None:
        """Give the method that picks the action to take, and not the one that is always greedy."""
        names = [
            name
            for name, roles in self._roles.items()
            if "state" in roles
            and not roles & {"reward", "action"}
            and role_of(name) != "legal_actions"
            and set(words(name)) & set(_ACTS)
            and not set(words(name)) & {"probs", "probabilities", "values", "value", "distribution"}
        ]

        def rank(name: str) -> tuple[bool, bool, bool, bool]:
            reach = self._reach[name]
            greedy = bool({"best", "greedy", "target"} & set(words(name)))
            own = self._binder.plan.program.summary(self._nodes[name])
            explores = "epsilon" in own.roles() or not greedy
            outermost = not self._is_called(name, names)
            return explores, outermost, bool(reach.mentions() & DRAWS), "action" in words(name)

        return max(names, key=rank, default=None)

    def _returns_action(self, name: str) -> bool:
        returns = [
            one.value for one in walk_all([self._nodes[name]]) if isinstance(one, ast.Return)
        ]
        return any(
            role_of(getattr(one, "id", getattr(one, "attr", ""))) == "action" for one in returns
        )

    def _idle(self) -> list[str]:
        """Give the methods that need no argument."""
        return [
            name
            for name in self._nodes
            if all(
                p.default is not NOTHING for p in parameters(getattr(self._agent, name)).values()
            )
        ]

    def _hooks(self, pattern: str) -> list[Any]:
        names = [n for n in self._idle() if re.fullmatch(pattern, " ".join(words(n)))]
        if pattern == _STARTS and "reset" in self._idle():
            own = self._binder.plan.program.summary(self._nodes["reset"])
            names += [] if own.roles() & {*TABLES, "counts"} or own.names - {"self"} else ["reset"]
        return [getattr(self._agent, n) for n in names if not self._is_called(n, names)]

    def _remembers(self, name: str) -> bool:
        parts = ast.walk(self._nodes[name])
        return any(isinstance(one, ast.Attribute) and type(one.ctx) is ast.Store for one in parts)

    def _note_doubt(self, used: set[str | None], pupil: Pupil) -> None:
        """Remember a method that changes the agent and that tdref never calls."""
        hooks = (*pupil.before_episode, *pupil.after_step, *pupil.after_episode)
        called = [n for n in (*used, *(hook.__name__ for hook in hooks)) if n and n in self._nodes]
        reached = {part for name in called for part in self._reach[name].attributes}
        for name in self._nodes:
            optional = set(words(name)) & {"set", "load", "init", "turn"}
            if self._remembers(name) and name not in reached and not optional:
                self._binder.trial.doubt = f"tdref did not know when to call `{name}`."
