"""One piece of code may hold several algorithms. A variant is that code held to one of them."""

import ast
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from tdref.homework.algorithms import TD_CONTROL
from tdref.homework.claims import claims_of, is_outside, is_sure_tag
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.switches import Claims, Setting, first_of_each, label_of, switches_in
from tdref.homework.loading.syntax import (
    LOOPS,
    Function,
    is_update,
    name_of,
    parameters_of,
    targets_of,
    walk_all,
)
from tdref.homework.loading.values import values_of
from tdref.homework.roles import TABLES, role_of, words

_NO_RULE = {"policy", "action", "schedule", "decay", "plot", "print", "log", "callback", "report"}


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
    found = plugged_in(program, reach) or _by_switch(program, reach, name)
    if len(own) == 1:
        # Code that is named for one algorithm sets its own switches, unless it takes them.
        taken = set(program.parameters(start))
        found = [one for one in found if taken & one.arguments.keys()]
        # Of a lone switch, the position that may be this algorithm is held to it.
        firm = [one for one in found if own[0] in one.claims and one.claims != TD_CONTROL]
        found = [replace(one, claims=own) if one in firm[:1] else one for one in found]
        has_own = not found or any(own[0] in one.claims for one in found)
        return found if has_own else [Variant(own), *found]
    named = _by_assignment(program, start)
    others = [one for one in found if one.claims not in [other.claims for other in named]]
    return named + others or _by_loop(program, start)


def _by_switch(program: Program, reach: Reach, name: str) -> list[Variant]:
    """Split on each combination of the switches' positions."""
    switches = switches_in(program, reach)
    uses = [use for one in switches for use in one.uses]
    found = []
    for settings in product(*(one.settings for one in switches)) if switches else ():
        said = " ".join(words(" ".join([name, *(one.word for one in settings)])))
        if "double" in said and "expected" not in said and re.search("sarsa|on policy", said):
            continue  # Double Sarsa is not one of the ten
        values = {key: value for one in settings for key, value in one.values.items()}
        found.append(_held(reach, uses, values, _joint_claims(settings)))
    return found


def _joint_claims(settings: tuple[Setting, ...]) -> Claims:
    """Which of two raised switches prevails is up to the code, so either will do."""
    first, *flags = settings
    is_clear = not flags or ("variant" in first.values and not any(one.word for one in flags))
    return first.claims if is_clear else TD_CONTROL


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


def plugged_in(program: Program, reach: Reach) -> list[Variant]:
    """Split on a parameter that is called, and that the file gives one function after another."""
    nodes = list(walk_all(reach.nodes))
    taken = {name for one in nodes if isinstance(one, Function) for name in parameters_of(one)}
    callees = [one.func for one in nodes if isinstance(one, ast.Call)]
    callees = [one for one in callees if ast.unparse(one).removeprefix("self.") in taken]
    for name in sorted(
        one for one in set(map(name_of, callees)) if role_of(one) in (None, "variant")
    ):
        plugs = _plugs(program, reach.definitions[0], name)
        if any(is_sure_tag(label_of(value)) for value in plugs):
            named = {value: claims for claims, value in first_of_each(plugs).items()}
            unnamed = {
                plug: value
                for value, plug in plugs.items()
                if plug.name and plug not in map(plugs.get, named)
            }
            rest = tuple(one for one in TD_CONTROL if (one,) not in named.values())
            named |= {value: rest for value in unnamed.values() if not claims_of(label_of(value))}
            return [
                replace(_held(reach, callees, {name: value}, claims), plug=plugs[value])
                for value, claims in named.items()
            ]
    return []


def _plugs(program: Program, user: Statement, name: str) -> dict[ast.expr, Statement]:
    """Give each value of `name` that may be a rule of learning, with where it is defined."""
    found = {}
    for value in values_of(program, name):
        root, label = value.value if isinstance(value, ast.Subscript) else value, label_of(value)
        plug = program.resolve(name_of(root), user)
        is_rule = _NO_RULE.isdisjoint(words(label)) and not is_outside(label)
        if plug and is_rule and not program.whole(plug).steps:
            found[value] = plug
    return found


def _by_loop(program: Program, start: Statement) -> list[Variant]:
    """Split code that trains one table in one loop, and then a new table in another."""

    def innermost(node: ast.AST) -> list[ast.stmt]:
        below = [] if isinstance(node, ast.If) else ast.iter_child_nodes(node)
        inner = [loop for child in below for loop in innermost(child)]
        if inner or not isinstance(node, LOOPS):
            return inner
        reach, own = (
            program.reach(Statement(node, start.source, start.position)),
            program.summary(node),
        )
        return [node] if reach.learns and own.steps and "reset" in own.attributes else []

    loops = [] if isinstance(start.node, ast.ClassDef) else innermost(start.node)
    if len(loops) < 2 or not all(_starts_afresh(start.node, *pair) for pair in pairwise(loops)):
        return []
    found = []
    for loop in loops:
        edits: dict[ast.AST, ast.AST] = {one: ast.Pass() for one in loops if one is not loop}
        found.append(Variant(claims_by_table(program, loop), edits, drops_code=True))
    return found


def claims_by_table(program: Program, loop: ast.stmt) -> Claims:
    """Give what a loop claims by updating a table such as `Q_sarsa`, which nothing else updates."""
    claims = {claims_of(name) for name in _updated_in(loop)}
    if len(claims) != 1 or len(claimed := claims.pop()) != 1:
        return ()
    others = set(walk_all(program.main.statements)) - set(ast.walk(loop))
    shared = any(
        is_update(one) and name_of(targets_of(one)[0]) in _updated_in(loop) for one in others
    )
    return () if shared else claimed


def _updated_in(loop: ast.stmt) -> set[str]:
    return {name_of(targets_of(one)[0]) for one in ast.walk(loop) if is_update(one)}


def _starts_afresh(root: ast.AST, earlier: ast.stmt, later: ast.stmt) -> bool:
    """Whether the later loop has a table of its own, and is no second phase of the same run."""
    between = range((earlier.end_lineno or 0) + 1, later.lineno)
    assigned = (
        one for one in ast.walk(root) if isinstance(one, ast.Assign) and one.lineno in between
    )
    names = {name_of(part) for one in assigned for part in ast.walk(one.targets[0])}
    renewed = names & _updated_in(later) or {*TABLES, "agent"} & set(map(role_of, names))
    return bool(renewed) or _updated_in(earlier) != _updated_in(later)
