"""Read from the source text the few things that a recording cannot show."""

import ast
import re

from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import (
    is_report,
    is_update,
    name_of,
    roles_in,
    summarise,
    targets_of,
    walk_all,
)
from tdref.homework.recording import Hints
from tdref.homework.roles import TABLES, role_of, words

_UNIFORM_DRAWS = {"random", "rand", "uniform", "random_sample"}
_COUNTING_WORDS = {"ep", "episode", "step", "steps", "visit", "visits", "count", "counter", "epoch"}


def read_hints(program: Program, reach: Reach) -> Hints:
    """Gather the hints for the code in `reach`."""
    nodes = list(walk_all(reach.nodes))
    everything = list(walk_all(program.main.statements))
    numbers = [number for node in (*nodes, *everything) if (number := _number(node)) is not None]
    drawn = [chance for node in nodes if (chance := _chance(node)) not in (None, 0.5)]
    drawn = drawn or _shared_out(nodes)
    return Hints(
        constants=list(dict.fromkeys(numbers))[:60],
        uses_alpha="alpha" in reach.roles(),
        uses_epsilon=any(map(_draws_by_epsilon, nodes)),
        literal_epsilon=drawn[0] if len(set(drawn)) == 1 else None,
        epsilon_may_mean_greed="decay" not in reach.roles() and _has_high_epsilon(everything),
        schedules=_schedules(nodes),
        random_start=any(map(_starts_at_random, everything + nodes)),
        single_precision=bool(reach.mentions() & {"float32", "single", "f4", "torch", "jnp"}),
        reshapes_rewards=any(map(_reshapes_reward, nodes)),
        sets_state=any(map(_places_agent, nodes)),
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


def _shared_out(nodes: list[ast.AST]) -> list[float]:
    """Give the 0.1 of weights such as `0.1 / n` beside `1 - 0.1` or `0.9`."""
    numbers = {round(number, 9) for node in nodes if (number := _number(node))}
    quotients = [one for one in nodes if isinstance(one, ast.BinOp) and type(one.op) is ast.Div]
    shares = [share for one in quotients if (share := _number(one.left))]
    return [share for share in shares if 0 < share < 0.5 and round(1 - share, 9) in numbers]


def _has_high_epsilon(nodes: list[ast.AST]) -> bool:
    named: list[tuple[str, ast.AST | None]] = []
    for node in nodes:
        if isinstance(node, ast.Assign):
            named.append((name_of(node.targets[0]), node.value))
        elif isinstance(node, ast.arguments):
            pairs = zip(reversed(node.args), reversed(node.defaults), strict=False)
            named += [(parameter.arg, default) for parameter, default in pairs]
    return any(role_of(n) == "epsilon" and 0.7 < (_number(v) or 0) < 1 for n, v in named)


def _counters(nodes: list[ast.AST]) -> set[str]:
    """Give the variables that count episodes, steps or visits."""
    found = set()
    for node in nodes:
        match node:
            case ast.For(target=target) if summarise(node).attributes & {"step", "reset"}:
                found.add(name_of(target))
            case ast.AugAssign(target=target, op=ast.Add(), value=ast.Constant(value=1)):
                found.add(name_of(target))
            case ast.arg(arg="t" | "k" | "i" as name):
                found.add(name)
            case ast.Name() | ast.Attribute() if role_of(name_of(node)) in (None, "episode"):
                found |= {name_of(node)} if _COUNTING_WORDS & set(words(name_of(node))) else set()
    return found - {""}


def _schedules(nodes: list[ast.AST]) -> list[str]:
    """Find where ε meets a counter or a decay, and name the variable that gets the result."""
    counters = _counters(nodes)

    def varies(node: ast.AST) -> bool:
        if name_of(node) in counters or role_of(name_of(node)) == "decay":
            return True
        inner = () if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        return any(map(varies, inner))

    found: list[str] = []
    settled: set[ast.AST] = set()
    for node in nodes:
        if node in settled:
            continue
        match node:
            case ast.Assign(value=value) | ast.AugAssign(value=value):
                name = name_of(targets_of(node)[0])
                if role_of(name) in ("epsilon", "decay"):
                    settled.update(ast.walk(node))
                    again = isinstance(value, ast.BinOp) and name_of(value.left) == name
                    changes = isinstance(node, ast.AugAssign) or again or varies(value)
                    found += [name] * (changes and role_of(name) == "epsilon")
                elif all(role_of(name_of(one)) == "alpha" for one in targets_of(node)):
                    settled.update(ast.walk(node))
            case ast.BinOp(left=ast.Constant(value=str())) | ast.JoinedStr():
                settled.update(ast.walk(node))
            case ast.BinOp() | ast.BoolOp() | ast.IfExp():
                roles = roles_in(node)
                found += [""] * ("epsilon" in roles and not roles & {*TABLES} and varies(node))
            case ast.Call(args=arguments) if not is_report(node):
                passed = [*arguments, *(keyword.value for keyword in node.keywords)]
                found += [""] * any(_is_fraction(one) and varies(one) for one in passed)
                if any(role_of(name_of(one)) == "epsilon" for one in arguments):
                    spreads = re.search("space|interp|decay|sched|anneal", name_of(node).lower())
                    found += [""] * bool(spreads or any(name_of(a) in counters for a in arguments))
    return list(dict.fromkeys(found))


def _is_fraction(node: ast.AST) -> bool:
    """Whether an argument is like `1 / episode`, which may be an ε that is never named."""
    shrinks = isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Add, ast.Mod))
    return shrinks and not roles_in(node) & {"alpha", "gamma", "reward", *TABLES}


def _draws_by_epsilon(node: ast.AST) -> bool:
    """Whether ε is used as a chance here, and not as a tolerance or a guard against 0."""
    match node:
        case ast.Compare(left=left, comparators=[right]):
            sides = [name_of(left).lower(), name_of(right).lower()]
            tolerance = any(re.search("delta|diff|err|abs|change", side) for side in sides)
            return "epsilon" in roles_in(node) and "e" not in sides and not tolerance
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub(), right=right):
            return role_of(name_of(right)) == "epsilon"
        case ast.Call(args=arguments) if re.search("binomial|coin|flip", name_of(node).lower()):
            return any(role_of(name_of(one)) == "epsilon" for one in arguments)
    return False


def _places_agent(node: ast.AST) -> bool:
    """Whether this is like `env.state = start` or `env.reset(start)`."""
    match node:
        case ast.Attribute(value=owner, attr=name, ctx=ast.Store()):
            return "env" in roles_in(owner) and role_of(name) == "state"
        case ast.Call(func=ast.Attribute(attr="reset"), args=arguments, keywords=named):
            return any(role_of(name_of(one)) != "seed" for one in arguments) or any(
                one.arg != "seed" for one in named
            )
    return name_of(node) == "set_state"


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


def _starts_at_random(node: ast.AST) -> bool:
    """Whether this gives a table's entries random values, perhaps only as they are first needed."""
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        fills = role_of(name_of(targets_of(node)[0])) in TABLES
    else:
        fills = isinstance(node, ast.Call) and name_of(node) in ("defaultdict", "setdefault")
    draws = {*_UNIFORM_DRAWS, "randn", "normal", "gauss", "standard_normal"}
    return fills and any(isinstance(n, ast.Call) and name_of(n) in draws for n in ast.walk(node))
