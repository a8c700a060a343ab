"""What a file gives to a variable or a parameter, as far as its text shows."""

import ast
from collections.abc import Iterator

from tdref.homework.loading.program import Program
from tdref.homework.loading.syntax import name_of, option_name, walk_all

_MAX_NAMES = 8


def values_of(program: Program, name: str) -> list[ast.expr]:
    """Give the expressions that may end up in `name`, through other variables and loops."""
    nodes, names, found = list(walk_all(program.main.statements)), [name], []
    for one in names:
        for value in (value for node in nodes for value in _given(program, node, one)):
            found.append(value)
            passes_on = isinstance(value, (ast.Name, ast.Attribute))
            if passes_on and name_of(value) not in names and len(names) < _MAX_NAMES:
                names.append(name_of(value))
    return found


def calls_of(program: Program, name: str) -> list[ast.Call]:
    """Give the file's calls of a function or class, also as the `f` of `for f in (a, b)`."""
    nodes = list(walk_all(program.main.statements))
    loops = (one for one in nodes if isinstance(one, ast.For))
    listing = (one for one in loops if name in map(name_of, _items(program, one.iter)))
    names = {name, *(name_of(part) for one in listing for part in ast.walk(one.target))} - {""}
    return [one for one in nodes if isinstance(one, ast.Call) and name_of(one.func) in names]


def _given(program: Program, node: ast.AST, name: str) -> Iterator[ast.expr]:
    match node:
        case ast.Assign(targets=[target], value=value) if name_of(target) == name:
            yield value
        case ast.AnnAssign(target=target, value=ast.expr() as value) if name_of(target) == name:
            yield value
        case ast.keyword(arg=keyword, value=value) if keyword == name:
            yield value
        case ast.arguments(args=taken, defaults=defaults):
            pairs = zip(reversed(taken), reversed(defaults), strict=False)
            yield from (default for one, default in pairs if one.arg == name)
        case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
            if name in map(name_of, ast.walk(target)):
                yield from _items(program, items)
        case ast.Call(func=ast.Attribute(attr="add_argument"), args=[*_, ast.Constant(flag)]):
            if option_name(flag) == name:
                yield from _options(program, node)
        case ast.Call(func=callee, args=passed):
            for one in (one for one in program.definitions() if one.name == name_of(callee)):
                names = program.parameters(one)
                yield from (v for n, v in zip(names, passed, strict=False) if n == name)


def _options(program: Program, call: ast.Call) -> Iterator[ast.expr]:
    for keyword in call.keywords:
        if keyword.arg in ("default", "choices"):
            yield from _items(program, keyword.value)
        elif getattr(keyword.value, "value", None) in ("store_true", "store_false"):
            yield ast.Constant(True)


def _items(program: Program, items: ast.expr, named: bool = False) -> Iterator[ast.expr]:
    """Give everything that a loop over `items` may unpack."""
    match items:
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Call(func=ast.Name(), args=parts):
            for part in parts:
                yield from _items(program, part, named)
        case ast.Call(func=ast.Attribute(value=owner)):
            yield from _items(program, owner, named)
        case ast.Dict(keys=keys, values=values):
            yield from (one for one in (*keys, *values) if one)
        case ast.Name(id=name) if not named and (held := program.literals.get(name)):
            for value in held:
                yield from _items(program, value, named=True)
                for key in filter(None, getattr(value, "keys", ())):
                    yield ast.Subscript(items, key, ast.Load())
        case _:
            yield items
