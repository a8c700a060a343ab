"""How the probe looks from outside: what its states and actions are called, and its API."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import is_env_step, name_of, walk_all
from tdref.homework.roles import role_of

LIVE_STATES = 6

# Code written for one of Gym's tasks may have its numbers of states and actions built in.
_GYM_SIZES = {
    r"FrozenLake8x8(-v\d)?|8x8": (64, 4),
    r"FrozenLake-v\d": (16, 4),
    r"CliffWalking-v\d": (48, 4),
    r"Taxi-v\d": (500, 6),
    r"Blackjack-v\d": (7, 2),
}
_SIZES = [(7, 4), (7, 2), (7, 6), (16, 4), (48, 4), (7, 3), (7, 8), (7, 9), (7, 5), (5, 2), (5, 4)]


@dataclass(frozen=True)
class Layout:
    """The labels of the live states and then the terminal one, among `size` states in all."""

    states: tuple[Any, ...]
    actions: tuple[Any, ...]
    size: int
    grid: tuple[int, ...] = ()
    # The width by which the code turns the number of a state into a row and a column, if it does.
    columns: int = 0

    @cached_property
    def cells(self) -> list[int]:
        """The states as row numbers; a grid is counted row by row."""
        if len(self.grid) == 2:
            return [row * self.grid[1] + column for row, column in self.states]
        return list(self.states) if all(isinstance(s, int) for s in self.states) else []

    @cached_property
    def keyings(self) -> list[list[Any]]:
        """The ways in which a dict may be keyed by these states."""
        flat = [self.cells] if len(self.grid) == 2 else []
        return [list(self.states), [str(state) for state in self.states], *flat]

    def state_number(self, label: Any) -> int | None:
        """Give the number of the state with this label."""
        return _number(self.states, label)

    def action_number(self, label: Any) -> int | None:
        """Give the number of the action with this label."""
        return _number(self.actions, label)


def plain(label: Any) -> Any:
    """Turn NumPy's numbers and arrays, and lists, into labels that can be compared and hashed."""
    label = label.tolist() if hasattr(type(label), "tolist") else label
    return tuple(map(plain, label)) if isinstance(label, (list, tuple)) else label


def _number(labels: tuple[Any, ...], label: Any) -> int | None:
    label = plain(label)
    return labels.index(label) if label in labels else None


def numbered(size: int, n_actions: int, columns: int = 0) -> Layout:
    """Number the states from 0, with the last one terminal."""
    states = (*range(min(LIVE_STATES, size - 1)), size - 1)
    return Layout(states, tuple(range(n_actions)), size, columns=columns)


def layouts_for(program: Program) -> list[Layout]:
    """Give the layouts to try, the likeliest first."""
    nodes = list(walk_all(program.main.statements))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    named = [size for id_, size in _GYM_SIZES.items() if any(re.fullmatch(id_, t) for t in texts)]
    columns = _columns(nodes)
    layouts = [numbered(*size, columns) for size in dict.fromkeys([*named, *_SIZES])]
    cards = (*((14 + i, 2 + i, i % 2) for i in range(LIVE_STATES)), (25, 9, 0))
    cells = (*((i // 3, i % 3) for i in range(LIVE_STATES)), (2, 2))
    grid = Layout(cells, (0, 1, 2, 3), 9, (3, 3))
    layouts += [Layout(cards, (0, 1), 704, (32, 11, 2)), grid]
    for actions in _listed_actions(nodes)[:1]:
        layouts += [Layout(one.states, actions, one.size, one.grid) for one in (layouts[0], grid)]
    return layouts


def _columns(nodes: list[ast.AST]) -> int:
    """Give the 12 of `divmod(state, 12)` or `state // COLUMNS`; 0 unless there is just one."""
    assigned: dict[str, ast.expr] = {}
    divisors: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                assigned.update(zip(map(name_of, names), values, strict=False))
            case ast.Assign(targets=[target], value=value):
                assigned[name_of(target)] = value
            case ast.BinOp(left=left, op=ast.FloorDiv()) if role_of(name_of(left)) == "state":
                divisors.append(node.right)
            case ast.Call(args=[_, by]) if name_of(node) in ("divmod", "unravel_index"):
                divisors.append(by.elts[-1] if isinstance(by, ast.Tuple) and by.elts else by)
    written = (assigned.get(name_of(one)) if name_of(one) else one for one in divisors)
    found = {n.value for n in written if isinstance(n, ast.Constant) and isinstance(n.value, int)}
    return found.pop() if len(found) == 1 else 0


def _listed_actions(nodes: list[ast.AST]) -> list[tuple[Any, ...]]:
    found = []
    for node in nodes:
        if isinstance(node, ast.Assign) and role_of(name_of(node.targets[0])) == "actions":
            try:
                found.append(tuple(dict.fromkeys(map(plain, ast.literal_eval(node.value)))))
            except (ValueError, TypeError):
                continue
    return [actions for actions in found if 2 <= len(actions) <= 12]


class Api(NamedTuple):
    """What `step` returns, in order, and whether `reset` gives (state, info) or the state alone."""

    fields: tuple[str, ...]
    reset_gives_info: bool


GYMNASIUM = Api(("state", "reward", "done", "truncated", "info"), True)
OLD_GYM = Api(("state", "reward", "done", "info"), False)
_THREE = Api(("state", "reward", "done"), False)


def api_of(names: list[str]) -> Api:
    """Read the API off the names that a step's result is unpacked into; quote an unknown one."""
    roles = tuple(role_of(name) or "" for name in names[:3])
    first = roles if sorted(roles) == ["done", "reward", "state"] else _THREE.fields
    if len(names) == 2:
        return Api(("reward", "state") if roles[0] == "reward" else ("state", "reward"), False)
    if first != roles and ("state" in roles[1:] or "reward" in roles[::2]):
        return Api(tuple(f"`{name}`" for name in names), False)
    rest = {3: (), 4: ("info",)}.get(len(names), ("truncated", "info"))
    if len(names) == 4 and role_of(names[3]) == "truncated":
        rest = ("truncated",)
    return Api((*first, *rest), len(names) > 4)


def apis_for(reach: Reach) -> list[Api]:
    """Give the APIs to try: those that the code unpacks, or else the usual ones."""
    found = []
    for node in walk_all(reach.nodes):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=parts)], value=call) if is_env_step(call):
                if not any(isinstance(part, ast.Starred) for part in parts):
                    found.append(api_of([name_of(part) for part in parts]))
    return list(dict.fromkeys(found)) or [GYMNASIUM, OLD_GYM, _THREE]
