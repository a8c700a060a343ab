"""What the solvers return."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Generic

from tdref.arithmetic import Real
from tdref.experience import TERMINAL, A, S


class Solution(Generic[S, A]):
    """True values, in dictionaries that list every state and that read 0 at `TERMINAL`."""

    def __init__(
        self, v: Mapping[S, Real], q: Mapping[S, dict[A, Real]], start_value: Real
    ) -> None:
        self.v: dict[S, Real] = _StateValues(v)
        """`v[state]`"""
        self.q: dict[S, dict[A, Real]] = _ActionValues(q)
        """`q[state][action]`"""
        self.start_value = start_value
        """The mean of v over the start states."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"<Solution of {len(self.v):,} states, start_value={self.start_value!r}>"


class _StateValues(dict[Any, Any]):
    def __missing__(self, state: object) -> Any:
        if state is TERMINAL:
            return 0
        raise KeyError(f"{state!r} is not a state that the environment lists or can reach")


class _ActionValues(_StateValues):
    def __missing__(self, state: object) -> Any:
        zero = super().__missing__(state)
        return defaultdict(lambda: zero, {action: zero for row in self.values() for action in row})
