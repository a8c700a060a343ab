"""Every small change to a source file that its tests should notice."""

import ast
import copy
from typing import NamedTuple

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}

# Names that are easily mixed up, as students do.
MIX_UPS = [("state", "next_state"), ("action", "next_action"), ("q1", "q2"), ("max", "min")]
CONFUSED = {one: other for pair in MIX_UPS for one, other in (pair, pair[::-1])}
CONFUSED |= {"reversed": "list", "any": "all", "all": "any"}


class Mutant(NamedTuple):
    name: str
    """The enclosing definition and the change: free of line numbers, so it survives edits."""
    line: int
    source: str


def _changed(node, **fields):
    clone = copy.copy(node)
    vars(clone).update(fields)
    return clone


def _replacements(node, known_names):
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_changed(node, op=new()) for new in OPERATORS.get(type(op), []))
            if isinstance(op, ast.Mult) and isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for new in OPERATORS[type(op)]:
                    yield _changed(node, ops=[*ops[:i], new(), *ops[i + 1 :]])
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name, ctx=ast.Load()) if CONFUSED.get(name) in known_names:
            yield ast.Name(CONFUSED[name], ast.Load())
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.If():
            yield from (_changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
    if isinstance(node, ast.AugAssign) or (
        isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
    ):
        yield ast.Pass()


def _places(parent, scope, known_names):
    """Each (list or attribute dict, key) that holds a node; not annotations or error messages."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns"):
            continue
        holder, keys = (
            (value, range(len(value))) if isinstance(value, list) else (vars(parent), [field])
        )
        for key in keys:
            node = holder[key]
            if not isinstance(node, ast.AST) or isinstance(node, ast.Raise | ast.Assert):
                continue
            yield holder, key, scope, known_names
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names = {getattr(inner, "id", None) for inner in ast.walk(node)} - {None}
                yield from _places(node, [*scope, node.name], names | {"max", "min", "list"})
            else:
                yield from _places(node, scope, known_names)


def _first_line(node):
    return ast.unparse(node).partition("\n")[0]


def mutants(source):
    """Yield each mutant of a module."""
    tree = ast.parse(source)
    for holder, key, scope, known_names in list(_places(tree, [], set())):
        node = holder[key]
        for replacement in _replacements(node, known_names):
            holder[key] = replacement
            line = source.splitlines()[node.lineno - 1].strip()
            change = f"{_first_line(node)} => {_first_line(replacement)}"
            yield Mutant(f"{'.'.join(scope)}: {change} @ {line}", node.lineno, ast.unparse(tree))
            holder[key] = node
