"""Make constants such as `GAMMA = 1.0` adjustable, since such defaults hide mistakes."""

import ast
from copy import deepcopy

from tdref.homework.loading.syntax import name_of, parameter_roles, targets_of, walk_all
from tdref.homework.roles import role_of

HOOK = "__tdref_constant__"
"""The function that gives each tuned constant its value: HOOK(role, name, own value)."""


def tunable_role(name: str, value: object) -> str | None:
    """Give the role of a named number, if its value fits: `eps = 1e-8` is no exploration rate."""
    role = role_of(name)
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    if role == "epsilon" and isinstance(value, int) and value > 1:
        role = "episodes"
    fits = {
        "alpha": 0 < value < 1 or (value == 1 and "size" not in name.lower()),
        "gamma": 0 < value <= 1,
        "epsilon": 0.01 <= value <= 1,
        "epsilon_floor": 0 <= value < 1,
        "episodes": value > 1,
    }
    return role if fits.get(role or "") else None


def accumulators(statements: list[ast.stmt]) -> set[str]:
    """Give the names like `discount` in `discount *= gamma`, which start at 1 but are not γ."""
    names = set()
    for node in walk_all(statements):
        if isinstance(node, (ast.AugAssign, ast.Assign)):
            name = name_of(targets_of(node)[0])
            if role_of(name) == "gamma" and (
                isinstance(node, ast.AugAssign) or isinstance(node.value, ast.BinOp)
            ):
                names.add(name)
    return names


def tuned(statement: ast.stmt, spared: set[str], callees: set[str]) -> ast.stmt:
    """Copy a statement, with its constants, and those it passes to `callees`, put through HOOK."""
    copy: ast.stmt = _Tuner(spared, callees).visit(deepcopy(statement))
    return ast.fix_missing_locations(copy)


class _Tuner(ast.NodeTransformer):
    def __init__(self, spared: set[str], callees: set[str]) -> None:
        self._spared, self._callees = spared, callees
        self._parameters: set[str | None] = set()

    def _tune(self, name: str, value: ast.expr) -> ast.expr:
        if not isinstance(value, ast.Constant) or name in self._spared:
            return value
        role = tunable_role(name, value.value)
        # A constant that overrides a parameter is a mistake, and has to stay to be seen.
        if role is None or role in self._parameters:
            return value
        arguments: list[ast.expr] = [ast.Constant(role), ast.Constant(name), value]
        return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), arguments, []), value)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._parameters
        self._parameters = outer | parameter_roles(node)
        self.generic_visit(node)
        self._parameters = outer
        return node

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> ast.AST:
        self.generic_visit(node)
        target, value = targets_of(node)[0], node.value
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            if len(target.elts) == len(value.elts):
                value.elts = list(map(self._tune, map(name_of, target.elts), value.elts))
        elif value is not None:
            node.value = self._tune(name_of(target), value)
        return node

    visit_AnnAssign = visit_Assign

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        names = (str(key.value) if isinstance(key, ast.Constant) else "" for key in node.keys)
        node.values = list(map(self._tune, names, node.values))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if name_of(node.func) in self._callees:
            for keyword in node.keywords:
                keyword.value = self._tune(keyword.arg or "", keyword.value)
        return node
