"""One piece of code may hold several algorithms. A variant is that code held to one of them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from tdref.homework.claims import claims_of, claims_of_tag, is_outside
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.syntax import (
    LOOPS,
    Function,
    is_report,
    name_of,
    parameters_of,
    walk_all,
)
from tdref.homework.loading.values import literals_of, values_of
from tdref.homework.roles import TABLES, role_of, words

Edits = dict[ast.AST, ast.AST]
_SIDES = (["on", "policy"], ["off", "policy"])


@dataclass(eq=False)
class Variant:
    """The parts of the code to replace, and the arguments that say the same thing."""

    claims: tuple[str, ...] = ()
    edits: Edits = field(default_factory=dict)
    arguments: dict[str, ast.expr] = field(default_factory=dict)
    # What is plugged in: a function, a table of them, or the assignment of `made_by`.
    plug: Statement | None = None
    # The call that gives the function to run, such as `partial(train, target)`.
    made_by: ast.expr | None = None
    drops_code: bool = False


def variants_of(program: Program, reach: Reach, name: str) -> list[Variant]:
    """Give the variants of the code that is called `name`; none if it is all one algorithm."""
    start, nodes, own = reach.definitions[0], list(walk_all(reach.nodes)), claims_of(name)
    found = plugged_in(program, reach) or _by_tag(program, nodes) or _by_flag(program, nodes, name)
    if len(own) == 1:
        # Code that is named for one algorithm sets its own switches, unless it takes them.
        function = program.methods(start).get("__init__", start.node)
        taken = set(parameters_of(function)) if isinstance(function, Function) else set()
        found = [one for one in found if taken & one.arguments.keys()]
        return (
            found if not found or own in [one.claims for one in found] else [Variant(own), *found]
        )
    named = _by_assignment(program, start)
    others = [one for one in found if one.claims not in [other.claims for other in named]]
    return named + others or _by_loop(program, start)


def _by_assignment(program: Program, start: Statement) -> list[Variant]:
    """Split on `sarsa = partial(train, ...)`, and on `sarsa = make(...)` that gives a function."""
    nested = {one.name for one in getattr(start.node, "body", ()) if isinstance(one, Function)}
    returns = (one for one in getattr(start.node, "body", ()) if isinstance(one, ast.Return))
    is_factory = bool(nested & set(map(name_of, walk_all(returns))))
    found = []
    for one in program.statements[program.main]:
        match one.node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(args=given) as made):
                wraps = name_of(made) == "partial" and start.name in map(name_of, given[:1])
                claims = () if is_outside(name) else claims_of(name)
                if len(claims) == 1 and (wraps or (is_factory and name_of(made) == start.name)):
                    found.append(Variant(claims, plug=one, made_by=made))
    return found


def _held(uses: list[ast.expr], value: ast.expr, claims: tuple[str, ...]) -> Variant:
    return Variant(claims, dict.fromkeys(uses, value), {name_of(uses[0]): value})


def _picks(value: ast.expr) -> tuple[str, ...]:
    """Give what "sarsa", `Method.SARSA` or `RULES["q"]` stands for; `Q` is just a table."""
    match value:
        case ast.Constant(value=str(tag)) | ast.Subscript(slice=ast.Constant(value=str(tag))):
            return claims_of_tag(tag)
        case ast.Name(id=name) | ast.Attribute(attr=name) if role_of(name) not in TABLES:
            return claims_of_tag(name)
    return ()


def _matters(choice: ast.AST) -> bool:
    """Whether something is computed here, and not just a title or a colour picked or printed."""
    match choice:
        case ast.If(body=first, orelse=second):
            return any(map(_matters, (*first, *second)))
        case ast.IfExp(body=first, orelse=second):
            return _matters(first) or _matters(second)
        case ast.Expr(value=value):
            return isinstance(value, ast.Call) and not is_report(value)
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return _matters(value)
    return not isinstance(choice, (ast.Constant, ast.JoinedStr, ast.Raise, ast.Pass))


def _tests(nodes: list[ast.AST]) -> list[ast.expr]:
    return [one.test for one in nodes if isinstance(one, (ast.If, ast.IfExp)) and _matters(one)]


def _by_tag(program: Program, nodes: list[ast.AST]) -> list[Variant]:
    """Split on `if method == "sarsa"`, `match method` or `TARGETS[method]`."""
    switches: dict[str, tuple[list[ast.expr], list[ast.expr]]] = {}
    for use, tags in _decisions(program, nodes):
        if any(map(_picks, tags)):
            uses, known = switches.setdefault(name_of(use), ([], []))
            uses.append(use)
            known += tags
    for name, (uses, tags) in switches.items():
        # What the file passes may only reach an `else`.
        passed = [one for one in values_of(program, name) if type(one) is type(tags[0])]
        chosen = {_picks(tag): tag for tag in reversed([*tags, *passed])}
        found = [_held(uses, tag, claims) for claims, tag in chosen.items() if claims]
        for variant in found:
            variant.arguments["variant"] = variant.arguments[name]
        return sorted(found, key=lambda one: [*tags, *passed].index(one.arguments["variant"]))
    return []


def _decisions(program: Program, nodes: list[ast.AST]) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    """Give each variable that is told apart by its value, with the values that it is tried for."""
    for node in walk_all(_tests(nodes)):
        match node:
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() | ast.Is()], comparators=tags):
                yield _variable(left), tags
            case ast.Compare(left=left, comparators=[ast.Tuple(elts=tags) | ast.List(elts=tags)]):
                yield _variable(left), tags
    for node in nodes:
        match node:
            case ast.Match(subject=subject, cases=cases) if any(
                _matters(line) for case in cases for line in case.body
            ):
                patterns = walk_all(case.pattern for case in cases)
                tags = [one.value for one in patterns if isinstance(one, ast.MatchValue)]
                yield _variable(subject), tags
            case ast.Subscript(value=ast.Name(id=name), slice=ast.Name() | ast.Attribute() as key):
                for table in literals_of(program, name):
                    if isinstance(table, ast.Dict) and all(map(_may_be_code, table.values)):
                        yield key, [one for one in table.keys if one]


def _variable(node: ast.expr) -> ast.expr:
    """Give the `method` of `method.lower()`."""
    while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not node.args:
        node = node.func.value
    return node


def _may_be_code(value: ast.expr) -> bool:
    return isinstance(value, (ast.Name, ast.Attribute, ast.Lambda))


def _by_flag(program: Program, nodes: list[ast.AST], name: str) -> list[Variant]:
    """Split on `if expected` or `if self.on_policy`."""
    flags: dict[str, list[ast.expr]] = {}
    for node in walk_all(_tests(nodes)):
        if isinstance(node, (ast.Name, ast.Attribute)) and _is_flag(program, name_of(node)):
            flags.setdefault(name_of(node), []).append(node)

    def only(raised: str | None, claims: tuple[str, ...]) -> Variant:
        values: dict[str, ast.expr] = {flag: ast.Constant(flag == raised) for flag in flags}
        edits: Edits = {use: values[flag] for flag, uses in flags.items() for use in uses}
        return Variant(claims, edits, values)

    own = claims_of(name) if len(claims_of(name)) == 1 else ()
    found = []
    for flag in flags:
        refined = claims_of(f"{flag} {name}") if own and not claims_of(flag) else ()
        if not is_outside(f"{flag} {name}"):
            found.append(only(flag, refined if refined != own else claims_of_tag(flag)))
    # With a flag for each algorithm, none raised is no algorithm at all.
    has_plain_form = len(flags) == 1 or not all(map(claims_of, flags))
    plain = only(None, () if own in [one.claims for one in found] else own)
    return [plain] * (has_plain_form and bool(flags)) + found


def _is_flag(program: Program, name: str) -> bool:
    if not claims_of_tag(name) and words(name)[-2:] not in _SIDES:
        return False
    values = (getattr(one, "value", None) for one in values_of(program, name))
    return role_of(name) is None and any(isinstance(one, bool) for one in values)


def plugged_in(program: Program, reach: Reach) -> list[Variant]:
    """Split on a parameter that is called, and that the file gives one function after another."""
    functions = [one for one in walk_all(reach.nodes) if isinstance(one, Function)]
    open_names = {n for f in functions for n in parameters_of(f) if role_of(n) in (None, "variant")}
    calls = [one for one in walk_all(reach.nodes) if isinstance(one, ast.Call)]
    for name in sorted(open_names & {name_of(one) for one in calls}):
        uses = [one.func for one in calls if name_of(one) == name]
        found = []
        for value in values_of(program, name):
            root = value.value if isinstance(value, ast.Subscript) else value
            plug = program.resolve(name_of(root), reach.definitions[0])
            if plug and _picks(value) and not program.whole(plug).steps:
                found.append(_held(uses, value, _picks(value)))
                found[-1].plug = plug
        if found:
            return list({one.claims: one for one in reversed(found)}.values())[::-1]
    return []


def _by_loop(program: Program, start: Statement) -> list[Variant]:
    """Split code that trains in one loop and then in another."""

    def innermost(node: ast.AST) -> list[ast.AST]:
        below = [] if isinstance(node, ast.If) else ast.iter_child_nodes(node)
        inner = [loop for child in below for loop in innermost(child)]
        if inner or not isinstance(node, LOOPS):
            return inner
        reach = program.reach(Statement(node, start.source, start.position))
        return [node] if reach.steps and reach.learns and "reset" in reach.attributes else []

    loops = [] if isinstance(start.node, ast.ClassDef) else innermost(start.node)
    return [
        Variant(edits={one: ast.Pass() for one in loops if one is not loop}, drops_code=True)
        for loop in loops
        if len(loops) > 1
    ]
