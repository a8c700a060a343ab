"""Double learning's two tables, and their mean, which follows every write to either."""

from typing import Any

from tdref.arithmetic import Real, divide
from tdref.experience import A, S
from tdref.tables import Actions, ActionValues, Row


class _MeanRow(Row[A]):
    __slots__ = ("halves",)
    halves: tuple[Row[A], Row[A]]

    def __setitem__(self, action: A, value: Real) -> None:
        raise ValueError("q is the mean of q1 and q2: write to those")


class _HalfRow(Row[A]):
    __slots__ = ("mean", "twin")
    mean: Row[A]
    twin: Row[A]

    def store(self, key: A, value: Real) -> None:
        # The mean goes first: if it refuses the value, neither table has changed.
        self.mean.store(key, divide(value + self.twin[key], 2))
        Row.store(self, key, value)


class _Half(ActionValues[S, A]):
    __slots__ = ("_index", "_mean")

    def __init__(self, mean: "MeanActionValues[S, A]", index: int) -> None:
        super().__init__(mean.actions, mean.initial, f"Q{index + 1}")
        self._mean, self._index = mean, index

    def _new_row(self, state: S) -> Row[A]:
        row: Any = self._mean[state]
        half: Row[A] = row.halves[self._index]
        return half


class MeanActionValues(ActionValues[S, A]):
    """(Q1 + Q2) / 2, which ranks actions as Q1 + Q2 does; `halves` holds Q1 and Q2."""

    __slots__ = ("halves",)

    def __init__(self, actions: Actions[A, S], initial: Real = 0) -> None:
        super().__init__(actions, initial)
        self.halves: tuple[ActionValues[S, A], ActionValues[S, A]] = _Half(self, 0), _Half(self, 1)

    def _new_row(self, state: S) -> Row[A]:
        actions = self._offered(state)
        mean = _MeanRow(self.name, state, actions, self.initial)
        first, second = (_HalfRow(q.name, state, actions, self.initial) for q in self.halves)
        first.mean = second.mean = mean
        first.twin, second.twin = second, first
        mean.halves = first, second
        return mean
