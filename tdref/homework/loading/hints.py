"""Read from the source text the few things that a recording cannot show."""

import ast
import re

from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import is_update, name_of, roles_in, targets_of, walk_all
from tdref.homework.recording import Hints
from tdref.homework.roles import role_of, words

_UNIFORM_DRAWS = {"random", "rand", "uniform", "random_sample"}
_COUNTER = re.compile(r"i|k|t|ep|episodes?|steps?|visits?|counts?|counter|time|iter(ation)?|epoch")


def read_hints(program: Program, reach: Reach) -> Hints:
    """Gather the hints for the code in `reach`."""
    nodes = list(walk_all(reach.nodes))
    everything = list(walk_all(program.main.statements))
    numbers = [number for node in (*nodes, *everything) if (number := _number(node)) is not None]
    drawn = [chance for node in nodes if (chance := _chance(node)) not in (None, 0.5)]
    return Hints(
        constants=list(dict.fromkeys(numbers))[:60],
        uses_alpha="alpha" in reach.roles(),
        uses_epsilon="epsilon" in {role_of(name) for name in reach.mentions() - {"e"}},
        literal_epsilon=drawn[0] if len(set(drawn)) == 1 else None,
        epsilon_may_mean_greed="decay" not in reach.roles() and _has_high_epsilon(everything),
        schedules=_schedules(nodes),
        single_precision=bool(reach.mentions() & {"float32", "single", "f4", "torch", "jnp"}),
        reshapes_rewards=any(map(_reshapes_reward, nodes)),
        names_states=any(map(_names_state, nodes)),
        update_lines=[
            source.quote(node.lineno)
            for root, source in reach.nodes.items()
            for node in ast.walk(root)
            if isinstance(node, ast.stmt) and is_update(node)
        ],
    )


def _number(node: ast.AST | None) -> float | None:
    match node:
        case ast.Constant(value=float(value) | int(value)) if abs(value) < 1e9:
            return float(value)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -(_number(operand) or 0.0)
        case ast.BinOp(op=ast.Div() | ast.Sub() as operator, left=left, right=right):
            first, second = _number(left), _number(right)
            if first is not None and second:
                return first / second if isinstance(operator, ast.Div) else first - second
    return None


def _chance(node: ast.AST) -> float | None:
    """Give the 0.1 of `random() < 0.1`."""
    match node:
        case ast.Compare(left=ast.Call() as draw, comparators=[bound]):
            chance = _number(bound)
            if name_of(draw) in _UNIFORM_DRAWS and chance and 0 < chance < 1:
                return chance
    return None


def _has_high_epsilon(nodes: list[ast.AST]) -> bool:
    named: list[tuple[str, ast.AST | None]] = []
    for node in nodes:
        if isinstance(node, ast.Assign):
            named.append((name_of(node.targets[0]), node.value))
        elif isinstance(node, ast.arguments):
            pairs = zip(reversed(node.args), reversed(node.defaults), strict=False)
            named += [(parameter.arg, default) for parameter, default in pairs]
    return any(role_of(n) == "epsilon" and 0.7 < (_number(v) or 0) < 1 for n, v in named)


def _schedules(nodes: list[ast.AST]) -> list[str]:
    """Find where ε meets a counter or is changed, and name the variable that gets the result."""
    counters = {name_of(n.target) for n in nodes if isinstance(n, (ast.For, ast.AugAssign))}

    def counts(node: ast.AST) -> bool:
        name = name_of(node)
        if role_of(name) == "counts" and isinstance(node, ast.Subscript):
            return True
        if role_of(name) in ("epsilon", "state", "action", "reward", "q", "n_actions", "steps"):
            return False
        if name and (name in counters or any(map(_COUNTER.fullmatch, words(name)))):
            return True
        inner = () if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        return any(map(counts, inner))

    found, assigned = [], set()
    for node in nodes:
        if isinstance(node, (ast.Assign, ast.AugAssign)):
            name = name_of(targets_of(node)[0])
            if role_of(name) == "epsilon":
                assigned |= set(ast.walk(node))
                if isinstance(node, ast.AugAssign) or counts(node.value):
                    found.append(name)
        elif isinstance(node, (ast.BinOp, ast.BoolOp, ast.IfExp)) and node not in assigned:
            roles = roles_in(node)
            if "epsilon" in roles and not roles & {"q", "table"} and counts(node):
                found.append("")
        elif isinstance(node, ast.Call) and node not in assigned:
            direct = [one for one in node.args if isinstance(one, (ast.Name, ast.Attribute))]
            if any(role_of(name_of(one)) == "epsilon" for one in direct):
                timed = any(name_of(one) in counters and counts(one) for one in direct)
                if timed or re.search("space|interp|decay|sched|anneal", name_of(node).lower()):
                    found.append("")
    return list(dict.fromkeys(found))


def _reshapes_reward(node: ast.AST) -> bool:
    """Whether this is like `if fell: reward = -1`."""
    return isinstance(node, ast.If) and any(
        isinstance(one, (ast.Assign, ast.AugAssign))
        and role_of(name_of(targets_of(one)[0])) == "reward"
        and _number(one.value)
        for one in node.body
    )


def _names_state(node: ast.AST) -> bool:
    """Whether this is like `state == 47`, which ties the code to one environment."""
    match node:
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            if role_of(name_of(left)) != "state" or role_of(name_of(right)) == "state":
                return False
            if isinstance(operator, (ast.In, ast.NotIn)):
                listed = isinstance(right, (ast.List, ast.Tuple, ast.Set))
                return listed or bool(re.search("term|goal|hole|end", name_of(right).lower()))
            return isinstance(operator, (ast.Eq, ast.NotEq))
    return False
