"""One piece of code may hold several algorithms. A variant is that code held to one of them."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tdref.homework.claims import claims_of, claims_of_tag, is_outside, is_sure_tag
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

Claims = tuple[str, ...]
_NO_RULE = {"policy", "action", "schedule", "decay", "plot", "print", "log", "callback", "report"}
_SIDES = (["on", "policy"], ["off", "policy"])


@dataclass(eq=False)
class Variant:
    """The parts of the code to replace, and the arguments that say the same thing."""

    claims: Claims = ()
    edits: dict[ast.AST, ast.AST] = field(default_factory=dict)
    arguments: dict[str, ast.expr] = field(default_factory=dict)
    # What is plugged in: a function, a table of them, or the assignment of `made_by`.
    plug: Statement | None = None
    # The call that gives the function to run, such as `partial(train, target)`.
    made_by: ast.expr | None = None
    drops_code: bool = False


def variants_of(program: Program, reach: Reach, name: str) -> list[Variant]:
    """Give the variants of the code that is called `name`; none if it is all one algorithm."""
    start, own = reach.definitions[0], claims_of(name)
    found = plugged_in(program, reach) or _by_tag(program, reach) or _by_flag(program, reach, name)
    if len(own) == 1:
        # Code that is named for one algorithm sets its own switches, unless it takes them.
        function = program.methods(start).get("__init__", start.node)
        taken = set(parameters_of(function)) if isinstance(function, Function) else set()
        found = [one for one in found if taken & one.arguments.keys()]
        found = [replace(one, claims=own) if own[0] in one.claims else one for one in found]
        has_own = not found or any(one.claims == own for one in found)
        return found if has_own else [Variant(own), *found]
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


def _held(
    reach: Reach, uses: list[ast.expr], values: dict[str, ast.expr], claims: Claims
) -> Variant:
    """Give the variables in `uses` these values, throughout the functions that so use them."""
    edits: dict[ast.AST, ast.AST] = {}
    for root in reach.nodes:
        read = [one for one in ast.walk(root) if isinstance(getattr(one, "ctx", None), ast.Load)]
        read = [one for one in read if name_of(one) in values]
        written_as = {ast.unparse(one) for one in read if one in uses}
        edits |= {one: values[name_of(one)] for one in read if ast.unparse(one) in written_as}
    return Variant(claims, edits, values)


def _label(value: ast.expr) -> str:
    """Give the word in "sarsa", `Method.SARSA` or `RULES["q"]`; `Q` is just a table."""
    match value:
        case ast.Constant(value=str(tag)) | ast.Subscript(slice=ast.Constant(value=str(tag))):
            return tag
        case ast.Name(id=name) | ast.Attribute(attr=name) if role_of(name) not in TABLES:
            return name
    return ""


def _picks(value: ast.expr) -> Claims:
    return claims_of_tag(_label(value))


def _first_of_each(values: Iterable[ast.expr]) -> dict[Claims, ast.expr]:
    found: dict[Claims, ast.expr] = {}
    for value in filter(_picks, values):
        found.setdefault(_picks(value), value)
    return found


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


def _tests(reach: Reach) -> list[ast.expr]:
    choices = (one for one in walk_all(reach.nodes) if isinstance(one, (ast.If, ast.IfExp)))
    return [one.test for one in choices if _matters(one)]


def _by_tag(program: Program, reach: Reach) -> list[Variant]:
    """Split on `if method == "sarsa"`, `match method` or `TARGETS[method]`."""
    tried: dict[str, list[ast.expr]] = {}
    decisions = sorted(_decisions(program, reach), key=lambda one: one[0].lineno)
    for use, tags in decisions:
        tried.setdefault(name_of(use), []).extend(tags)
    switches: dict[str, dict[Claims, ast.expr]] = {}
    for name, tags in tried.items():
        if name and any(map(_picks, tags)):
            # What the file passes may only reach an `else`.
            tags += [one for one in values_of(program, name) if type(one) is type(tags[0])]
            chosen = _first_of_each(tags)
            if len(chosen) > 1 or any(is_sure_tag(_label(one)) for one in tags):
                switches[name] = chosen
    # The loop and the agent may each have a name for the same switch.
    found = []
    for claims, tag in _first_of_each(t for one in switches.values() for t in one.values()).items():
        values = {name: chosen.get(claims, tag) for name, chosen in switches.items()}
        found.append(_held(reach, [use for use, _ in decisions], values, claims))
        found[-1].arguments["variant"] = tag  # for a parameter under yet another name
    return found


def _decisions(program: Program, reach: Reach) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    """Give each variable that is told apart by its value, with the values that it is tried for."""
    for node in walk_all(_tests(reach)):
        match node:
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() | ast.Is()], comparators=tags):
                yield _variable(left), tags
            case ast.Compare(left=left, comparators=[ast.Tuple(elts=tags) | ast.List(elts=tags)]):
                yield _variable(left), tags
    for node in walk_all(reach.nodes):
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


def _by_flag(program: Program, reach: Reach, name: str) -> list[Variant]:
    """Split on `if expected` or `if self.on_policy`."""
    tested: list[ast.expr] = [
        one for one in walk_all(_tests(reach)) if isinstance(one, (ast.Name, ast.Attribute))
    ]
    flags = [one for one in dict.fromkeys(map(name_of, tested)) if _is_flag(program, one)]

    def only(raised: str | None, claims: Claims) -> Variant:
        return _held(reach, tested, {flag: ast.Constant(flag == raised) for flag in flags}, claims)

    own = claims_of(name) if len(claims_of(name)) == 1 else ()
    found = []
    for flag in flags:
        refined = claims_of(f"{flag} {name}") if own and not claims_of(flag) else ()
        if not is_outside(f"{flag} {name}"):
            found.append(only(flag, refined if refined not in ((), own) else claims_of_tag(flag)))
    # With a flag for each algorithm, none raised is no algorithm at all.
    has_plain_form = len(flags) == 1 or not all(map(claims_of, flags))
    plain = only(None, () if own in [one.claims for one in found] else own)
    return [plain] * has_plain_form + found if flags else []


def _is_flag(program: Program, name: str) -> bool:
    if not is_sure_tag(name) and words(name)[-2:] not in _SIDES:
        return False
    values = (getattr(one, "value", None) for one in values_of(program, name))
    return role_of(name) is None and any(isinstance(one, bool) for one in values)


def plugged_in(program: Program, reach: Reach) -> list[Variant]:
    """Split on a parameter that is called, and that the file gives one function after another."""
    nodes = list(walk_all(reach.nodes))
    taken = {name for one in nodes if isinstance(one, Function) for name in parameters_of(one)}
    callees = [one.func for one in nodes if isinstance(one, ast.Call)]
    callees = [one for one in callees if ast.unparse(one).removeprefix("self.") in taken]
    for name in sorted(
        one for one in set(map(name_of, callees)) if role_of(one) in (None, "variant")
    ):
        found = []
        values = (v for v in values_of(program, name) if _NO_RULE.isdisjoint(words(_label(v))))
        code = (one for one in values if not isinstance(one, ast.Constant))
        for claims, value in _first_of_each(code).items():
            root = value.value if isinstance(value, ast.Subscript) else value
            plug = program.resolve(name_of(root), reach.definitions[0])
            if plug and not program.whole(plug).steps:
                found.append(replace(_held(reach, callees, {name: value}, claims), plug=plug))
        if any(is_sure_tag(_label(one.arguments[name])) for one in found):
            return found
    return []


def _by_loop(program: Program, start: Statement) -> list[Variant]:
    """Split code that trains in one loop and then in another."""

    def innermost(node: ast.AST) -> list[ast.AST]:
        below = [] if isinstance(node, ast.If) else ast.iter_child_nodes(node)
        inner = [loop for child in below for loop in innermost(child)]
        if inner or not isinstance(node, LOOPS):
            return inner
        reach = program.reach(Statement(node, start.source, start.position))
        own = program.summary(node)
        return [node] if reach.learns and own.steps and "reset" in own.attributes else []

    loops = [] if isinstance(start.node, ast.ClassDef) else innermost(start.node)
    return [
        Variant(edits={one: ast.Pass() for one in loops if one is not loop}, drops_code=True)
        for loop in loops
        if len(loops) > 1
    ]
