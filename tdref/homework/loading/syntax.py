"""Questions about one piece of syntax: what it mentions, whether it steps, whether it learns."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from tdref.homework.roles import TABLES, role_of, roles_of

Function: TypeAlias = ast.FunctionDef
LOOPS = (ast.For, ast.While)


def name_of(node: ast.AST | None) -> str:
    """Give the telling name of an expression: `Q` for `self.Q[s][a]`, `lr` for `config["lr"]`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(name))):
            return name
        case ast.Subscript(value=inner) | ast.Call(func=inner) | ast.Starred(value=inner):
            return name_of(inner)
    return ""


def option_name(flag: object) -> str:
    """Give the attribute under which argparse keeps an option such as `--step-size`."""
    return str(flag).lstrip("-").replace("-", "_")


def roles_in(node: ast.AST) -> set[str | None]:
    """Give the roles of all the names in an expression."""
    return {role_of(name_of(part)) for part in ast.walk(node)}


def targets_of(node: ast.AST) -> list[ast.expr]:
    """Give what an assignment assigns to."""
    match node:
        case ast.Assign(targets=targets):
            return targets
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            return [target]
    return []


def bound_names(node: ast.AST) -> list[str]:
    """Give the variables that a top-level statement binds."""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    parts = ast.walk(node)
    return [one.id for one in parts if isinstance(one, ast.Name) and type(one.ctx) is ast.Store]


def parameters_of(function: Function) -> list[str]:
    """Give the named parameters, without `self`."""
    given = function.args
    names = [one.arg for one in (*given.posonlyargs, *given.args, *given.kwonlyargs)]
    return [name for name in names if name not in ("self", "cls")]


def parameter_roles(function: Function) -> set[str | None]:
    """Give the roles of a function's parameters."""
    return set(roles_of(parameters_of(function)).values())


def is_method(function: Function) -> bool:
    """Whether a function takes `self`, wherever it is defined."""
    return [one.arg for one in function.args.args[:1]] == ["self"]


def methods_of(node: ast.ClassDef) -> list[Function]:
    """Give the methods that a class itself defines."""
    return [one for one in node.body if isinstance(one, ast.FunctionDef)]


def walk_all(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Walk several trees."""
    for node in nodes:
        yield from ast.walk(node)


def is_main_guard(node: ast.AST) -> bool:
    """Whether this is `if __name__ == "__main__":`."""
    match node:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
            return True
    return False


def is_env_step(node: ast.AST) -> bool:
    """Whether this is a call such as `env.step(action)`, and not an agent's own `step`."""
    match node:
        case ast.Call(func=ast.Attribute(attr="step", value=owner), args=given, keywords=named):
            role = role_of(name_of(owner))
            alone = len(given) + len(named) == 1
            return role == "env" or (alone and role != "agent" and name_of(owner) != "self")
    return False


def is_report(call: ast.Call) -> bool:
    """Whether this call only prints, draws or keeps a record."""
    return bool(re.match("print|format|append|log|info|write|plot|set_|add_scalar", name_of(call)))


def is_update(node: ast.AST) -> bool:
    """Whether this statement computes a new entry for what looks like a table of values."""
    if not isinstance(node, (ast.Assign, ast.AugAssign)):
        return False
    target = targets_of(node)[0]
    if not isinstance(target, ast.Subscript):
        return False
    computed = isinstance(node, ast.AugAssign) or (
        isinstance(node.value, ast.BinOp) and not isinstance(node.value.left, ast.List)
    )
    averaged = name_of(node.value) in ("mean", "average", "fmean")
    if role_of(name_of(target)) in TABLES:
        return computed or averaged
    return computed and "alpha" in roles_in(node.value)


def stores_entry(node: ast.AST) -> bool:
    """Whether this writes into something that may be a table of values."""
    stored = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    return stored and not re.search("prob|policy|pi|weight|^p$", name_of(node))


def is_stub(function: Function) -> bool:
    """Whether the body does nothing but say that it is yet to be written."""
    return all(
        isinstance(one, (ast.Pass, ast.Raise))
        or (isinstance(one, ast.Expr) and not isinstance(one.value, ast.Call))
        or name_of(getattr(one, "value", None)).lower().startswith(("raise", "print"))
        or (isinstance(one, ast.Return) and not isinstance(one.value, (ast.Call, ast.BinOp)))
        for one in function.body
    )


@dataclass
class Summary:
    """What some code mentions (`names` are globals), and whether it `learns`, or only may."""

    names: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    locals: set[str] = field(default_factory=set)
    steps: bool = False
    learns: bool = False
    may_learn: bool = False

    def add(self, other: "Summary") -> None:
        """Take in the summary of more code."""
        self.names |= other.names
        self.attributes |= other.attributes
        self.strings |= other.strings
        self.locals |= other.locals
        self.steps |= other.steps
        self.learns |= other.learns
        self.may_learn |= other.may_learn

    def mentions(self) -> set[str]:
        """Give every variable, attribute and key."""
        return self.names | self.attributes | self.strings

    def roles(self) -> set[str | None]:
        """Give the roles of all that it mentions or takes; `e` is too often something else."""
        return set(map(role_of, (self.mentions() | self.locals) - {"e"}))


def summarise(root: ast.AST) -> Summary:
    """Read one function or statement."""
    summary = Summary()
    for node in ast.walk(root):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                summary.names.add(name)
            case ast.Attribute(attr=name):
                summary.attributes.add(name)
            case ast.Constant(value=str(text)) if len(text) < 40 and " " not in text:
                summary.strings.add(text)
            case ast.Call():
                summary.steps |= is_env_step(node)
                if name_of(node) == "append" and isinstance(node.func, ast.Attribute):
                    by_key = isinstance(node.func.value, (ast.Subscript, ast.Call))
                    summary.may_learn |= by_key and "return" in ast.unparse(node.func).lower()
            case ast.BinOp(op=ast.Mult() | ast.Pow(), left=left, right=right):
                for rate, other in ((left, right), (right, left)):
                    role = role_of(name_of(rate))
                    summary.may_learn |= role == "gamma"
                    if role == "alpha" and not roles_in(other) & {"decay", "episode"}:
                        summary.learns |= not isinstance(other, ast.Constant)
            case ast.Assign() | ast.AugAssign():
                summary.learns |= is_update(node)
                summary.may_learn |= isinstance(targets_of(node)[0], ast.Subscript) and any(
                    isinstance(part, (ast.Mult, ast.Div)) or name_of(part) == "mean"
                    for part in ast.walk(node.value)
                )
    if isinstance(root, Function):
        shared = {
            name for one in ast.walk(root) if isinstance(one, ast.Global) for name in one.names
        }
        own = {*parameters_of(root), *bound_names(ast.Module(root.body, []))} - shared
        summary.locals, summary.names = summary.names & own, summary.names - own
    summary.may_learn |= summary.learns
    return summary
