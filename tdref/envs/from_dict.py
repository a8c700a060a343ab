"""An environment written out as a dictionary."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from tdref.arithmetic import Real
from tdref.chance import check_distribution
from tdref.environment import Environment, unknown_state
from tdref.experience import TERMINAL, A, S
from tdref.outcomes import Outcome, describe, split_outcomes
from tdref.tables import ordered_actions

_FIRST: Any = object()


class FromDict(Environment[S, A]):
    """Your own task, as {state: {action: [(probability, reward, next state), ...]}}.

    States: the keys. Episodes start in `start`, or by `starts`, {state: probability}, or else in
        the first key.
    Actions: each state's own keys.
    Rewards: as listed.
    Ends: wherever the next state is `TERMINAL`.
    """

    def __init__(
        self,
        dynamics: Mapping[S, Mapping[A, Sequence[Outcome[S]]]],
        start: S = _FIRST,
        *,
        starts: Mapping[S, Real] | None = None,
    ) -> None:
        if not isinstance(dynamics, Mapping) or not dynamics:
            raise ValueError(
                f"an environment needs {{state: {{action: outcomes}}}}, not {dynamics!r}"
            )
        if TERMINAL in dynamics:
            raise ValueError("TERMINAL has no actions: leave it out of the keys")
        self._dynamics = {state: _checked_row(state, dynamics) for state in dynamics}

        if starts is None:
            starts = {next(iter(dynamics)): 1} if start is _FIRST else _only(start, dynamics)
        elif start is not _FIRST:
            raise ValueError("give start or starts, not both")
        elif not isinstance(starts, Mapping):
            raise ValueError(f"starts must be {{state: probability}}, not {starts!r}")
        for state in starts:
            _only(state, dynamics)
        check_distribution("the start states", starts.values())
        self._starts = [(p, state) for state, p in starts.items()]

    def states(self) -> list[S]:
        return list(self._dynamics)

    def starts(self) -> list[tuple[Real, S]]:
        return list(self._starts)

    def actions(self, state: S) -> tuple[A, ...]:
        if state not in self._dynamics:
            raise unknown_state(state, self)
        return tuple(self._dynamics[state])

    def outcomes(self, state: S, action: A) -> list[Outcome[S]]:
        if action not in self._dynamics.get(state, ()):
            self.check_action(state, action)
        return list(self._dynamics[state][action])


def _only(start: S, dynamics: Mapping[S, object]) -> dict[S, Real]:
    if not isinstance(start, Hashable) or start not in dynamics:
        raise ValueError(f"the start state {start!r} is not one of the keys")
    return {start: 1}


def _checked_row(
    state: S, dynamics: Mapping[S, Mapping[A, Sequence[Outcome[S]]]]
) -> dict[A, list[Outcome[S]]]:
    row = dynamics[state]
    if not isinstance(row, Mapping):
        raise ValueError(f"state {state!r} needs {{action: outcomes}}, not {row!r}")
    checked = {}
    for action in ordered_actions(state, list(row)):
        name = describe(state, action)
        probabilities, rewards, next_states = split_outcomes(name, row[action])
        check_distribution(name, probabilities)
        for next_state in next_states:
            if next_state is not TERMINAL and next_state not in dynamics:
                raise ValueError(
                    f"{name} leads to {next_state!r}, which is not one of the keys; "
                    "an outcome is (probability, reward, next state), and TERMINAL ends an episode"
                )
        checked[action] = list(zip(probabilities, rewards, next_states, strict=True))
    return checked
