"""Double learning's two tables, and their mean, which follows every write to either."""

from typing import Any

from tdref.arithmetic import Real, divide
from tdref.experience import A, S
from tdref.tables import Actions, ActionValues, Row


class _LinkedRow(Row[A]):
    """A row of Q1, Q2 or their mean. One class serves all three, as Python runs that faster."""

    __slots__ = ("halves", "mean")
    halves: tuple[Row[A], Row[A]]
    mean: Row[A]

    def _check_writable(self, key: A) -> None:
        if self is self.mean:
            raise ValueError("q is the mean of q1 and q2: write to those")
        super()._check_writable(key)

    def store(self, key: A, value: Real) -> None:
        Row.store(self, key, value)
        first, second = self.halves
        both = first._entries[key] + second._entries[key]
        Row.store(self.mean, key, both * 0.5 if type(both) is float else divide(both, 2))


class _Half(ActionValues[S, A]):
    __slots__ = ("_index", "_mean")

    def __init__(self, mean: "MeanActionValues[S, A]", index: int, name: str) -> None:
        super().__init__(mean.actions, mean.initial, name)
        self._mean, self._index = mean, index

    def _new_row(self, state: S) -> Row[A]:
        row: Any = self._mean[state]
        half: Row[A] = row.halves[self._index]
        return half


class MeanActionValues(ActionValues[S, A]):
    """(Q1 + Q2) / 2, which ranks actions as Q1 + Q2 does; `halves` holds Q1 and Q2."""

    __slots__ = ("halves",)

    def __init__(self, actions: Actions[A, S], initial: Real) -> None:
        super().__init__(actions, initial)
        self.halves: list[ActionValues[S, A]] = [_Half(self, 0, "Q1"), _Half(self, 1, "Q2")]

    def _new_row(self, state: S) -> Row[A]:
        actions = self._offered(state)
        mean, first, second = (
            _LinkedRow(table.name, state, actions, self.initial) for table in (self, *self.halves)
        )
        for row in mean, first, second:
            row.mean, row.halves = mean, (first, second)
        return mean
