"""A notebook may write one class in several cells. Put the pieces together."""

import ast
import re
from copy import deepcopy

from tdref.homework.loading.syntax import Function, is_method, is_stub, methods_of, name_of

_ADD_TO = re.compile(r"\s*%%add_to[ \t]+(\w+)")


def append_cell(statements: list[ast.stmt], cell: list[ast.stmt], text: str) -> None:
    """Append a cell's statements, apart from those that fill in a class, which go into it."""
    magic = _ADD_TO.match(text)
    for node in cell:
        name, parts = _addition(statements, node, magic[1] if magic else "")
        owner = _latest(statements, name) if parts else None
        if not isinstance(owner, ast.ClassDef):
            statements.append(node)
            continue
        added = {one.name for one in parts if isinstance(one, Function)}
        replaced = [one for one in methods_of(owner) if one.name in added]
        calls_up = any(name_of(one) == "super" for part in parts for one in ast.walk(part))
        if all(map(is_stub, replaced)) and not calls_up:
            owner.body = [one for one in owner.body if one not in replaced] + parts
        else:  # a second answer, which leaves the first to be checked too
            statements.append(_subclass(name, parts, node))


def _addition(statements: list[ast.stmt], node: ast.stmt, magic: str) -> tuple[str, list[ast.stmt]]:
    """Give the class that a statement adds to, and what it adds."""
    match node:
        case ast.FunctionDef() if magic:
            return magic, [node]
        case ast.ClassDef(name=name, bases=[ast.Name(id=base)]) if base == name:
            return name, node.body
        case ast.Assign(
            targets=[ast.Attribute(value=ast.Name(id=name), attr=attribute)],
            value=ast.Name(id=function),
        ):
            method = deepcopy(_latest(statements, function))
            if isinstance(method, Function) and is_method(method):
                method.name = attribute
                return name, [method]
    return "", []


def _latest(statements: list[ast.stmt], name: str) -> ast.stmt | None:
    return next((one for one in reversed(statements) if getattr(one, "name", "") == name), None)


def _subclass(name: str, parts: list[ast.stmt], place: ast.stmt) -> ast.stmt:
    (node,) = ast.increment_lineno(ast.parse(f"class {name}({name}): pass"), place.lineno - 1).body
    assert isinstance(node, ast.ClassDef)
    node.body = parts
    return node
