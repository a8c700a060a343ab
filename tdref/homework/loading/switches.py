"""Find the variables by which some code picks an algorithm, and the values that they can take."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tdref.homework.algorithms import EXPECTED, OFF_POLICY, ON_POLICY, TD_CONTROL
from tdref.homework.claims import claims_of_tag, is_sure_tag
from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import is_report, name_of, walk_all
from tdref.homework.loading.values import values_of
from tdref.homework.roles import TABLES, role_of, words

Claims = tuple[str, ...]
_SIDES = {("on", "policy"): (ON_POLICY, OFF_POLICY), ("off", "policy"): (OFF_POLICY, ON_POLICY)}
_MAX_FLAGS = 2


class Setting(NamedTuple):
    """One position of a switch: the values that set it, and what the code should then be."""

    values: dict[str, ast.expr]
    claims: Claims
    # The word that is switched on; a lowered flag or an `else` has none.
    word: str = ""


class Switch(NamedTuple):
    """The places where a switch is read, and its positions."""

    uses: list[ast.expr]
    settings: list[Setting]


def switches_in(program: Program, reach: Reach) -> list[Switch]:
    """Give the switch by name, if there is one, and then the flags."""
    return [*_tags(program, reach), *_flags(program, reach)[:_MAX_FLAGS]]


def label_of(value: ast.expr) -> str:
    """Give the word in "sarsa", `Method.SARSA` or `RULES["q"]`; `Q` is just a table."""
    match value:
        case ast.Constant(value=str(tag)) | ast.Subscript(slice=ast.Constant(value=str(tag))):
            return tag
        case ast.Name(id=name) | ast.Attribute(attr=name) if role_of(name) not in TABLES:
            return name
    return ""


def _picks(value: ast.expr) -> Claims:
    return claims_of_tag(label_of(value))


def first_of_each(values: Iterable[ast.expr]) -> dict[Claims, ast.expr]:
    """Give the first value that picks each algorithm."""
    found: dict[Claims, ast.expr] = {}
    for value in filter(_picks, values):
        found.setdefault(_picks(value), value)
    return found


def _tags(program: Program, reach: Reach) -> list[Switch]:
    """Find `if method == "sarsa"`, `match method` or `TARGETS[method]`."""
    decisions = sorted(_decisions(program, reach), key=lambda one: one[0].lineno)
    tried: dict[str, list[ast.expr]] = {}
    for use, tags in decisions:
        tried.setdefault(name_of(use), []).extend(tags)
    # The loop and the agent may each have a name for the same switch.
    chosen: dict[str, dict[Claims, ast.expr]] = {}
    passed: list[ast.expr] = []
    for name, tags in tried.items():
        if name and (own := first_of_each(tags)):
            given = [one for one in values_of(program, name) if type(one) is type(tags[0])]
            known = [*tags, *given]
            if len(first_of_each(known)) > 1 or any(is_sure_tag(label_of(t)) for t in known):
                chosen[name] = own
                passed += given
    if not chosen:
        return []
    compared = first_of_each(tag for own in chosen.values() for tag in own.values())
    settings = [
        Setting({name: own.get(claims, tag) for name, own in chosen.items()}, claims, label_of(tag))
        for claims, tag in compared.items()
    ]
    uses = [use for use, _ in decisions if name_of(use) in chosen]
    left = {k: tag for k, tag in first_of_each(passed).items() if k not in compared}
    if _has_else(reach, uses, may_fall_through=len(compared) == 1 and bool(left)):
        # What the file passes may be meant for another function, so it only suggests the claim.
        due = (one for one in TD_CONTROL if (one,) not in compared)
        claims = tuple(dict.fromkeys([*(one for key in left for one in key), *due]))
        if left or (len(compared) == 1 and len(set(map(label_of, passed))) < 2):
            tag = next(iter(left.values()), ast.Constant("other"))
            settings.append(Setting(dict.fromkeys(chosen, tag), claims))
    for values, _, _ in settings:
        values["variant"] = next(iter(values.values()))  # for a parameter under yet another name
    return [Switch(uses, settings)]


def _has_else(reach: Reach, uses: list[ast.expr], may_fall_through: bool) -> bool:
    """Whether a value that is compared with nothing still leads to an algorithm."""
    choices = (one for one in walk_all(reach.nodes) if isinstance(one, (ast.If, ast.IfExp)))
    own = [one for one in choices if any(part in uses for part in ast.walk(one.test))]
    rests = [[one.orelse] if isinstance(one, ast.IfExp) else one.orelse for one in own]
    last = [line for rest in rests for line in rest if line not in own]
    cases = (
        case for one in walk_all(reach.nodes) if isinstance(one, ast.Match) for case in one.cases
    )
    last += [line for case in cases if isinstance(case.pattern, ast.MatchAs) for line in case.body]
    return any(map(_matters, last)) or (may_fall_through and bool(own) and not last)


def _flags(program: Program, reach: Reach) -> list[Switch]:
    """Find `if expected` or `if self.on_policy`."""
    tested = [one for one in walk_all(_tests(reach)) if isinstance(one, (ast.Name, ast.Attribute))]
    found = []
    for name in [one for one in dict.fromkeys(map(name_of, tested)) if _is_flag(program, one)]:
        raised = claims_of_tag(name)
        raised = EXPECTED if raised == EXPECTED[:1] else raised
        lowered = tuple(one for one in TD_CONTROL if one not in raised)
        raised, lowered = _SIDES.get(_last_two_words(name), (raised, lowered))
        off, on = (
            Setting({name: ast.Constant(False)}, lowered),
            Setting({name: ast.Constant(True)}, raised, name),
        )
        found.append(Switch([one for one in tested if name_of(one) == name], [off, on]))
    return found


def _last_two_words(name: str) -> tuple[str, str]:
    *_, first, second = "", "", *words(name)
    return first, second


def _is_flag(program: Program, name: str) -> bool:
    if not is_sure_tag(name) and _last_two_words(name) not in _SIDES:
        return False
    values = (getattr(one, "value", None) for one in values_of(program, name))
    return role_of(name) is None and any(isinstance(one, bool) for one in values)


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
                for table in program.literals.get(name, ()):
                    if isinstance(table, ast.Dict) and all(map(_may_be_code, table.values)):
                        yield key, [one for one in table.keys if one]


def _tests(reach: Reach) -> list[ast.expr]:
    choices = (one for one in walk_all(reach.nodes) if isinstance(one, (ast.If, ast.IfExp)))
    return [one.test for one in choices if _matters(one)]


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


def _variable(node: ast.expr) -> ast.expr:
    """Give the `method` of `method.lower()`."""
    while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not node.args:
        node = node.func.value
    return node


def _may_be_code(value: ast.expr) -> bool:
    return isinstance(value, (ast.Name, ast.Attribute, ast.Lambda))
