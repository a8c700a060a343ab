"""Afterstates, section 6.8: moves that lead to the same position share one value."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from tdref.arithmetic import Real, check_finite, plain
from tdref.experience import TERMINAL, A, S, Terminal
from tdref.learners.one_step import OneStepLearner
from tdref.schedules import Schedule
from tdref.tables import Actions, ActionValues, Row, StateValues

Afterstate: TypeAlias = Callable[[S, A], tuple[Real, Hashable]]
"""What is known of a move before chance acts: (its certain reward, the position M after it)."""


class AfterstateQLearning(OneStepLearner[S, A]):
    """Q-learning of afterstate values `u`, from which Q(s, a) = certain reward + U(M) follows."""

    def __init__(
        self,
        actions: Actions[A, S],
        afterstate: Afterstate[S, A],
        *,
        alpha: Real | Schedule,
        gamma: Real,
        initial: Real = 0,
    ) -> None:
        super().__init__(actions, alpha=alpha, gamma=gamma, initial=initial)
        self.afterstate = afterstate
        self.u = _AfterstateValues(initial)
        self.q = _DerivedActionValues(self.q.actions, afterstate, self.u)

    def update(self, state: S, action: A, reward: Real, next_state: S | Terminal) -> Real:
        """Move U(M) toward R − the certain reward + γ max_a Q(S′, a); return the TD error."""
        self.q[state][action]  # refuses an unknown action
        certain_reward, position = self.afterstate(state, action)
        target = plain(reward) - plain(certain_reward) + self.gamma * self.q[next_state].max
        return self._move_toward(target, self.u, position)


class _AfterstateValues(StateValues[Any]):
    """U[position], which passes each write on to the entries of Q that lead to that position."""

    __slots__ = ("moves",)

    def __init__(self, initial: Real) -> None:
        super().__init__(initial)
        self.moves: dict[Hashable, list[tuple[Row[Any], Any, Real]]] = {}

    def store(self, key: Any, value: Real) -> None:
        super().store(key, value)
        for row, action, certain_reward in self.moves.get(key, ()):
            row.store(action, certain_reward + value)


class _DerivedRow(Row[A]):
    __slots__ = ()

    def _check_writable(self, key: A) -> None:
        raise ValueError("q follows from the afterstate values: write to u")


class _DerivedActionValues(ActionValues[S, A]):
    __slots__ = ("_afterstate", "_u")

    def __init__(
        self, actions: Actions[A, S], afterstate: Afterstate[S, A], u: _AfterstateValues
    ) -> None:
        super().__init__(actions, u.initial)
        self._afterstate, self._u = afterstate, u

    def _new_row(self, state: S) -> Row[A]:
        row = _DerivedRow(self.name, state, self._offered(state), self.initial)
        for action in row.actions:
            certain_reward, position = self._afterstate(state, action)
            if position is TERMINAL:
                raise ValueError(
                    f"the afterstate of {action!r} in state {state!r} is TERMINAL: "
                    "give the final position, whose value is then learned"
                )
            certain_reward = check_finite("a reward", certain_reward)
            row.store(action, certain_reward + self._u[position])
            self._u.moves.setdefault(position, []).append((row, action, certain_reward))
        return row
