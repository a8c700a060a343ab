"""Make constants such as `GAMMA = 1.0` adjustable, since such defaults hide mistakes."""

import ast
from copy import deepcopy
from functools import partial
from typing import Any

from tdref.homework.loading.program import Program
from tdref.homework.loading.syntax import (
    name_of,
    option_name,
    parameter_roles,
    targets_of,
    walk_all,
)
from tdref.homework.roles import role_of, words

HOOK = "__tdref_constant__"
"""The function that gives each tuned constant its value: HOOK(role, name, own value, line).

The line is given for a default or an argument, which belongs to that one place, and is 0 for an
assignment, which belongs to whatever reads the variable.
"""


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


def as_meant(name: str, own: object, setting: Any) -> Any:
    """Give a setting in the code's own terms: `e_greedy=0.9` is the chance of not exploring."""
    names_greed = role_of(name) == "epsilon" and "greedy" in words(name)
    return 1 - setting if names_greed and isinstance(own, float) and 0.7 < own < 1 else setting


class Tuner(ast.NodeTransformer):
    """Puts the constants of a program's statements through HOOK."""

    def __init__(self, program: Program) -> None:
        self._parameters: set[str | None] = set()
        self._signatures: dict[str, list[str]] = {"dict": [], "SimpleNamespace": []}
        self._signatures |= {one.name: program.parameters(one) for one in program.definitions()}
        # `discount` in `discount *= gamma` starts at 1, but is not γ.
        self._spared: set[str] = set()
        self._assigned: set[str | None] = set()
        for node in walk_all(s for source in program.statements for s in source.statements):
            if isinstance(node, (ast.AugAssign, ast.Assign)):
                name = name_of(targets_of(node)[0])
                grows = isinstance(node, ast.AugAssign) or isinstance(node.value, ast.BinOp)
                self._spared |= {name} if grows and role_of(name) == "gamma" else set()
                self._assigned |= {role_of(name)} if isinstance(node.value, ast.Constant) else set()

    def tuned(self, statement: ast.stmt, edits: dict[ast.AST, ast.AST]) -> ast.stmt:
        """Give an adjustable copy of a statement, with the parts in `edits` replaced."""
        # What deepcopy finds in its memo, it takes for the copy that it has already made.
        memo = {id(old): ast.copy_location(deepcopy(new), old) for old, new in edits.items()}
        copy: ast.stmt = self.visit(deepcopy(statement, memo))
        return ast.fix_missing_locations(copy)

    def _tune(self, name: str, value: ast.expr, passed: bool = False) -> ast.expr:
        if not isinstance(value, ast.Constant) or name in self._spared:
            return value
        role = tunable_role(name, value.value)
        # A constant that overrides a parameter is a mistake, and has to stay to be seen.
        if role is None or role in self._parameters:
            return value
        arguments: list[ast.expr] = [
            ast.Constant(role),
            ast.Constant(name),
            value,
            ast.Constant(value.lineno * passed),
        ]
        return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), arguments, []), value)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # Where the file sets a rate too, falling back on a default is a mistake that must show.
        given, outer = node.args, self._parameters
        names = [one.arg for one in given.args[len(given.args) - len(given.defaults) :]]
        for position, name in enumerate(names if not given.posonlyargs else []):
            if role_of(name) not in self._assigned:
                given.defaults[position] = self._tune(name, given.defaults[position], passed=True)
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
        match node:
            case ast.Call(func=ast.Attribute(attr="add_argument"), args=[*_, ast.Constant(flag)]):
                for keyword in [one for one in node.keywords if one.arg == "default"]:
                    keyword.value = self._tune(option_name(flag), keyword.value)
            case ast.Call(func=callee) if name_of(callee) in self._signatures:
                names = self._signatures[name_of(callee)]
                node.args[: len(names)] = map(
                    partial(self._tune, passed=True), names, node.args[: len(names)]
                )
                for keyword in node.keywords:
                    keyword.value = self._tune(keyword.arg or "", keyword.value, passed=bool(names))
        return node
