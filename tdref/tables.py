"""The tables `V[state]` and `Q[state][action]`.

Any state can be read, and holds the initial value until it is written. `TERMINAL` always reads 0.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from math import inf
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

from tdref.arithmetic import Real, check_finite
from tdref.experience import TERMINAL, A, S, Terminal

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

Actions: TypeAlias = Iterable[A] | Callable[[S], Iterable[A]]

_MINUS_INF = -inf


class _Tied:
    """Stands in for the one best action where there are several."""


TIED: Any = _Tied  # a class, as that keeps its identity through copying and pickling


class UnknownAction(KeyError, ValueError):
    """An action that the state does not offer."""

    __str__ = ValueError.__str__  # KeyError would put the sentence in quotes

    @classmethod
    def of(cls, action: object, state: object, known: Iterable[object]) -> "UnknownAction":
        """Name the action, the state, and what the state does offer."""
        return cls(f"unknown action {action!r} in state {state!r}, which offers {list(known)}")


def ordered_actions(state: object, actions: Iterable[A]) -> tuple[A, ...]:
    """Put a state's actions in an order that is the same in every process."""
    if not isinstance(actions, Iterable):
        raise ValueError(f"actions must be a collection, such as range(4), not {actions!r}")
    ordered = tuple(sorted(actions, key=repr) if isinstance(actions, set | frozenset) else actions)
    if not ordered:
        raise ValueError(f"state {state!r} has no actions; end an episode by moving to TERMINAL")
    if len(set(ordered)) < len(ordered):
        raise ValueError(f"state {state!r} lists an action twice: {list(ordered)}")
    return ordered


def check_mapping(name: str, table: Mapping[K, T]) -> Mapping[K, T]:
    """Refuse an array or a list, whose positions say nothing about states and actions."""
    if not isinstance(table, Mapping):
        raise ValueError(
            f"{name} must be a dict, not {type(table).__name__}; "
            "dict(enumerate(row)) makes one from a row of an array"
        )
    return table


class _Entries(Mapping[K, T]):
    """A mapping that lists what has been touched so far."""

    __slots__ = ("_entries",)
    _entries: dict[K, T]

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __repr__(self) -> str:
        return repr(self._entries)

    def __array__(self, *arguments: object, **options: object) -> NoReturn:
        # NumPy takes whatever has a length for a sequence, and would read the keys as the values.
        raise TypeError("a table is a mapping, not an array: give NumPy list(row.values())")


class Estimates(_Entries[K, Real]):
    """Numbers that a learner moves: V, keyed by state, or one row of Q, keyed by action."""

    __slots__ = ("name",)
    name: Hashable

    def store(self, key: K, value: Real) -> None:
        """Write one entry, or raise and leave it as it was."""
        raise NotImplementedError

    def __setitem__(self, key: K, value: Real) -> None:
        self.update({key: value})

    def update(self, values: Mapping[K, Real]) -> None:
        """Write several entries, or raise and write none."""
        for key, value in self._admitted(values).items():
            self.store(key, value)

    def _admitted(self, values: Mapping[K, Real]) -> dict[K, Real]:
        for key in check_mapping("the values", values):
            self._check_writable(key)
        return {key: check_finite("a value", value) for key, value in values.items()}

    def _check_writable(self, key: K) -> None:
        raise NotImplementedError


def _not_finite(entry: str, value: Real) -> ValueError:
    return ValueError(f"{entry} would become {value}: rewards and values must be finite")


def _terminal_is_fixed() -> ValueError:
    return ValueError("the value of TERMINAL is always 0 and cannot be changed")


class StateValues(Estimates[S]):
    """V[state]."""

    __slots__ = ("initial",)

    def __init__(self, initial: Real = 0) -> None:
        self.name = "V"
        self.initial = check_finite("initial", initial)
        self._entries = {}

    def __getitem__(self, state: S | Terminal) -> Real:
        return 0 if state is TERMINAL else self._entries.get(state, self.initial)

    def _check_writable(self, key: S) -> None:
        if key is TERMINAL:
            raise _terminal_is_fixed()

    def store(self, key: S, value: Real) -> None:
        if key is TERMINAL:
            raise _terminal_is_fixed()
        if not _MINUS_INF < value < inf:
            raise _not_finite(f"V({key!r})", value)
        self._entries[key] = value


class Row(Estimates[A]):
    """Q[state]: the value of each action, with `max` and the `greedy` actions kept up to date."""

    __slots__ = ("_runner_up", "actions", "greedy", "leader", "max", "state")
    max: Real
    greedy: tuple[A, ...]
    leader: A  # the greedy action if there is only one, and otherwise `TIED`
    _runner_up: Real  # below `max`, and no action outside `greedy` is above it

    def __init__(self, table: str, state: Any, actions: tuple[A, ...], initial: Real) -> None:
        self.name = (table, state)
        self.state = state
        self.actions = actions
        self._entries = dict.fromkeys(actions, initial)
        self.max, self._runner_up = initial, _MINUS_INF
        self._set_greedy(actions)

    @staticmethod
    def of(values: Mapping[A, Real], state: Any = None) -> "Row[A]":
        """Copy a plain {action: value} into a row. Exact solutions may hold −inf, so it may too."""
        actions = ordered_actions(state, list(check_mapping("a state's action values", values)))
        row = Row("Q", state, actions, _MINUS_INF)
        for action, value in values.items():
            if value != _MINUS_INF:
                row._entries[action] = check_finite(f"the value of {action!r}", value)
        row._rank()
        return row

    def __getitem__(self, action: A) -> Real:
        try:
            return self._entries[action]
        except KeyError:
            raise UnknownAction.of(action, self.state, self.actions) from None

    def values(self) -> Any:
        """The values, in the order of `actions`."""
        return self._entries.values()

    def _check_writable(self, key: A) -> None:
        if self.state is TERMINAL:
            raise _terminal_is_fixed()
        self[key]  # refuses an unknown action, which `store` takes on trust

    def store(self, key: A, value: Real) -> None:
        if not _MINUS_INF < value < inf:
            raise _not_finite(f"Q({self.state!r}, {key!r})", value)
        self._entries[key] = value
        # Searching the row is the costliest part of a step, so it is done only when it must be.
        if key == self.leader:
            if value > self._runner_up:
                self.max = value
            else:
                self._rank()
        elif value > self.max:
            self._runner_up, self.max, self.greedy, self.leader = self.max, value, (key,), key
        elif value == self.max:
            self._rank()
        else:
            if value > self._runner_up:
                self._runner_up = value
            if key in self.greedy:
                place = self.greedy.index(key)
                self._set_greedy(self.greedy[:place] + self.greedy[place + 1 :])

    def _rank(self) -> None:
        best: Real = _MINUS_INF
        second: Real = _MINUS_INF
        greedy: tuple[A, ...] = ()
        for action, value in self._entries.items():
            if value > best:
                best, second, greedy = value, best, (action,)
            elif value == best:
                greedy += (action,)
            elif value > second:
                second = value
        self.max, self._runner_up = best, second
        self._set_greedy(greedy)

    def _set_greedy(self, greedy: tuple[A, ...]) -> None:
        self.greedy = greedy
        self.leader = greedy[0] if len(greedy) == 1 else TIED


class _TerminalRow(Row[Any]):
    """Q[TERMINAL]: 0 for every action, so that no update rule needs a branch."""

    __slots__ = ()

    def __getitem__(self, action: object) -> Real:
        return 0

    def store(self, key: object, value: Real) -> None:
        raise _terminal_is_fixed()


class ActionValues(_Entries[S, Row[A]], Generic[S, A]):
    """`Q[state][action]`; `actions` is one collection, or a function of the state."""

    __slots__ = ("_rows", "actions", "initial", "name")

    def __init__(self, actions: Actions[A, S], initial: Real = 0, name: str = "Q") -> None:
        self.name = name
        self.initial = check_finite("initial", initial)
        self.actions = actions if callable(actions) else ordered_actions("any", actions)
        self._entries = {}
        shown = (None,) if callable(self.actions) else self.actions
        # The entries again, with TERMINAL's row, which can be read but is not listed.
        self._rows: dict[Any, Row[A]] = {TERMINAL: _TerminalRow(name, TERMINAL, shown, 0)}

    def __getitem__(self, state: Any) -> Row[A]:
        try:
            return self._rows[state]
        except KeyError:
            pass
        row = self._rows[state] = self._entries[state] = self._new_row(state)
        return row

    def __setitem__(self, state: S, values: Mapping[A, Real]) -> None:
        self[state].update(values)

    def update(self, rows: Mapping[S, Mapping[A, Real]]) -> None:
        """Write several rows, or raise and write none."""
        for state, values in check_mapping("the table", rows).items():
            self[state]._admitted(values)
        for state, values in rows.items():
            self[state] = values

    def _offered(self, state: S) -> tuple[A, ...]:
        actions = self.actions
        return ordered_actions(state, actions(state)) if callable(actions) else actions

    def _new_row(self, state: S) -> Row[A]:
        return Row(self.name, state, self._offered(state), self.initial)
