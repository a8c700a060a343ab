"""How some code uses its arguments, which shows what form they must have."""

import ast
from functools import cached_property

from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import is_env_step, name_of, walk_all
from tdref.homework.roles import RATES, TABLES, role_of

_DICT_METHODS = {"get", "items", "keys", "values", "setdefault"}


class Usage:
    """The uses within `reach`."""

    def __init__(self, program: Program, reach: Reach) -> None:
        self._program, self._nodes = program, list(walk_all(reach.nodes))

    @cached_property
    def budgets(self) -> set[str]:
        """The `n` of each `for _ in range(n)` that starts episodes."""
        loops = [one for one in self._nodes if isinstance(one, ast.For)]
        loops = [one for one in loops if "reset" in self._program.summary(one).attributes]
        return {
            one.id
            for one in walk_all([one.iter for one in loops[-1:]])
            if isinstance(one, ast.Name)
        }

    @cached_property
    def environments(self) -> set[str]:
        """Each `x` of `... = x.step(action)` that is also reset."""
        assigned = (one.value for one in self._nodes if isinstance(one, ast.Assign))
        stepped = [one.func for one in assigned if isinstance(one, ast.Call) and is_env_step(one)]
        owners = {name_of(one.value) for one in stepped if isinstance(one, ast.Attribute)}
        return {owner for owner in owners if (owner, "reset") in self.keys_read}

    @cached_property
    def marks(self) -> dict[str, str | None]:
        """The "end" of each `name == "end"`, and the None of each `name is None`."""
        found = {}
        for node in self._nodes:
            match node:
                case ast.Compare(left=ast.Name(id=name), comparators=[ast.Constant(value=mark)]):
                    if mark is None or isinstance(mark, str):
                        found[name] = mark
        return found

    @cached_property
    def keys_read(self) -> list[tuple[str, str]]:
        """Each `owner["key"]`, `owner.get("key")` and `owner.key` in the code."""
        found = []
        for node in self._nodes:
            match node:
                case (
                    ast.Subscript(value=owner, slice=ast.Constant(value=str(key)))
                    | ast.Call(
                        func=ast.Attribute(value=owner, attr="get" | "pop"),
                        args=[ast.Constant(value=str(key)), *_],
                    )
                    | ast.Attribute(value=owner, attr=key)
                ):
                    found.append((name_of(owner), key))
        return found

    @cached_property
    def decay_multiplies(self) -> bool:
        """Whether a decay is a factor, which is off at 1, rather than a rate, which is off at 0."""
        for node in self._nodes:
            match node:
                case ast.BinOp(op=ast.Pow(), left=base) if role_of(name_of(base)) == "decay":
                    return True
                case ast.BinOp(op=ast.Mult(), left=a, right=b) | ast.AugAssign(a, ast.Mult(), b):
                    roles = {role_of(name_of(a)), role_of(name_of(b))}
                    if "decay" in roles and roles & set(RATES):
                        return True
        return False

    @cached_property
    def tables_are_dicts(self) -> bool:
        """Whether a table is asked for its keys, or the like."""
        return any(map(_treats_as_dict, self._nodes))


def _treats_as_dict(node: ast.AST) -> bool:
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[table]):
            return role_of(name_of(table)) in TABLES
        case ast.Attribute(value=table, attr=method) if method in _DICT_METHODS:
            return role_of(name_of(table)) in TABLES
    return False
