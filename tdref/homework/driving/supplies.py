"""Tables, policies and settings for code that takes them as arguments, in each usual form."""

import sys
from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import Any

from tdref.homework.driving.layouts import Layout
from tdref.homework.driving.tables import is_number
from tdref.homework.recording import Matrix

ARRAY_FORMS = ("array", "lists")
DICT_FORMS = ("default rows", "default pairs", "rows", "default dicts", "dicts", "pairs", "empty")
POLICY_FORMS = ("chances", "matrix", "action", "actions", "dicts", "chance of", "chance dict")


def _row(values: Any) -> Any:
    """Give an array to code that has imported NumPy, and a list to other code."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values, dtype=float) if getattr(numpy, "__file__", 0) else values  # type: ignore[union-attr]


def make_table(form: str, layout: Layout, width: int, rng: Random | None) -> Any:
    """Make V (width 0) or Q. With `rng` it starts at random, which leaves no ties."""
    actions = layout.actions
    live = {
        state: [round(rng.uniform(-2, 2), 2) if rng else 0.0 for _ in range(width or 1)]
        for state in layout.states[:-1]
    }
    numbered = layout.cells and not layout.grid
    states = range(layout.size) if numbered else layout.states
    rows = {state: live.get(state, [0.0] * (width or 1)) for state in states}
    if form in ARRAY_FORMS:
        table = [row if width else row[0] for row in rows.values()]
        if not numbered:
            raise TypeError("these states cannot index an array")
        return _row(table) if form == "array" else table
    if form == "empty":
        return {}
    if form == "default pairs" or (form.startswith("default") and not width):
        return defaultdict(float)
    if not width:
        return {state: row[0] for state, row in rows.items()}
    return {
        "default rows": lambda: defaultdict(lambda: _row([0.0] * width)),
        "default dicts": lambda: defaultdict(lambda: dict.fromkeys(actions, 0.0)),
        "rows": lambda: {state: _row(row) for state, row in rows.items()},
        "dicts": lambda: {s: dict(zip(actions, row, strict=True)) for s, row in rows.items()},
        "pairs": lambda: {(s, a): rows[s][i] for s in rows for i, a in enumerate(actions)},
    }[form]()  # type: ignore[no-untyped-call]


def policy_matrix(role: str, layout: Layout, deterministic: bool = False) -> Matrix:
    """Give π or b. Both differ from state to state; b covers every action, and π does not."""
    n = len(layout.actions)
    matrix = []
    for state in range(len(layout.states)):
        if role == "behavior":
            weights = [2.5 * n if a == state % n else 3.0 + (a + state) % 3 for a in range(n)]
        elif deterministic:
            weights = [float(a == state % n) for a in range(n)]
        else:
            weights = [float((a + state) % n + (state % 2 or n < 3)) for a in range(n)]
        matrix.append([weight / sum(weights) for weight in weights])
    return matrix


class _Chances(list[float]):
    def __eq__(self, other: object) -> bool:
        raise TypeError("these are probabilities, not an action")


class SuppliedPolicy:
    """A fixed policy that can be called, or asked by any method name, in one of POLICY_FORMS."""

    def __init__(self, form: str, matrix: Matrix, layout: Layout, rng: Random) -> None:
        self._form, self._matrix, self._layout, self._rng = form, matrix, layout, rng

    def _answer(self, form: str, *arguments: Any) -> Any:
        layout = self._layout
        labels = [one for one in arguments if not isinstance(one, (float, dict))]
        states = [layout.state_number(one) for one in labels]
        state = next((one for one in states if one is not None), None)
        if state is None:
            raise TypeError("SuppliedPolicy was not given a state")
        row = self._matrix[state]
        if form == "chance of":
            _, action = labels
            return row[layout.actions.index(action)]
        if form == "chance dict":
            return dict(zip(layout.actions, row, strict=True))
        if form == "action":
            return self._rng.choices(layout.actions, row)[0]
        return _row(_Chances(row))

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._answer(self._form, *arguments, *named.values())

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name in ("shape", "copy", "items", "keys"):
            raise AttributeError(f"SuppliedPolicy has no {name!r}")
        if "prob" in name:
            return lambda *given: self._answer("chance of" if given[1:] else "chances", *given)
        return lambda *given: self._answer("action", *given)


def make_policy(form: str, matrix: Matrix, layout: Layout, rng: Random) -> Any:
    """Give the policy in one of POLICY_FORMS."""
    if form not in ("matrix", "actions", "dicts"):
        return SuppliedPolicy(form, matrix, layout, rng)
    numbered = layout.cells and not layout.grid
    states = range(layout.size) if numbered else layout.states
    rows = {state: matrix[layout.state_number(state) or 0] for state in states}
    if form == "actions":
        return {state: layout.actions[row.index(max(row))] for state, row in rows.items()}
    if form == "dicts":
        return {s: dict(zip(layout.actions, row, strict=True)) for s, row in rows.items()}
    table = {state: _row(_Chances(row)) for state, row in rows.items()}
    return _row(list(table.values())) if numbered else table


def read_policy(policy: Any, layout: Layout) -> Matrix | None:
    """Read a submission's own fixed policy as probabilities, if it gives them."""
    matrix = []
    try:
        for state in layout.states[:-1]:
            answers = [_chances(policy, state, layout) for _ in range(12)]
            if any(one != answers[0] for one in answers) or abs(sum(answers[0]) - 1) > 1e-6:
                return None
            matrix.append(answers[0])
    except Exception:
        return None
    return [*matrix, matrix[0]] if all(0 <= p <= 1 for row in matrix for p in row) else None


def _chances(policy: Any, state: Any, layout: Layout) -> list[float]:
    actions = layout.actions
    asks = (getattr(policy, name) for name in vars(type(policy)) if "prob" in name)
    policy = next(filter(callable, asks), policy)
    if callable(policy):
        try:
            answer = policy(state)
        except TypeError:
            answer = [policy(state, action) for action in actions]
    elif len(policy) == len(actions) and is_number(policy[0]):
        answer = policy
    else:
        answer = policy[state]
    if is_number(answer):
        return [float(action == answer) for action in actions]
    if len(answer) != len(actions):
        raise ValueError("not one probability for each action")
    return [float(answer[a if isinstance(answer, dict) else i]) for i, a in enumerate(actions)]


class Settings(dict[str, Any]):
    """A configuration that can be read by key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"tdref's Settings has no {name!r}")
        return self[name]

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"tdref's Settings has no {name!r}")
