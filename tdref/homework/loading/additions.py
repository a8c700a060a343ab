"""A notebook may write one class in several cells. Put the pieces together."""

import ast
import re
from copy import deepcopy

from tdref.homework.loading.syntax import Function, is_method, name_of

_ADD_TO = re.compile(r"\s*%%add_to[ \t]+(\w+)")


def append_cell(statements: list[ast.stmt], cell: list[ast.stmt], text: str) -> None:
    """Append a cell's statements, apart from those that add to a class, which go into it."""
    magic = _ADD_TO.match(text)
    for node in cell:
        match node:
            case ast.FunctionDef() if magic and (owner := _class(statements, magic[1])):
                _add(owner, [node])
            case ast.ClassDef(name=name, bases=[ast.Name(id=base)]) if base == name:
                # A method that calls the one it replaces needs the earlier class to stay.
                calls_up = any(name_of(one) == "super" for one in ast.walk(node))
                if not calls_up and (owner := _class(statements, name)):
                    _add(owner, node.body)
                else:
                    statements.append(node)
            case ast.Assign(
                targets=[ast.Attribute(value=ast.Name(id=name), attr=attribute)],
                value=ast.Name(id=function),
            ) if (owner := _class(statements, name)) and (method := _method(statements, function)):
                _add(owner, [_renamed(method, attribute)])
            case _:
                statements.append(node)


def _latest(statements: list[ast.stmt], name: str) -> ast.stmt | None:
    return next((one for one in reversed(statements) if getattr(one, "name", "") == name), None)


def _class(statements: list[ast.stmt], name: str) -> ast.ClassDef | None:
    found = _latest(statements, name)
    return found if isinstance(found, ast.ClassDef) else None


def _method(statements: list[ast.stmt], name: str) -> Function | None:
    found = _latest(statements, name)
    return found if isinstance(found, Function) and is_method(found) else None


def _renamed(function: Function, name: str) -> Function:
    method = deepcopy(function)
    method.name = name
    return method


def _add(owner: ast.ClassDef, parts: list[ast.stmt]) -> None:
    replaced = {one.name for one in parts if isinstance(one, Function)}
    owner.body = [one for one in owner.body if getattr(one, "name", "") not in replaced] + parts
