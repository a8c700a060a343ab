"""Find the statements that only report on training, and can be left out without changing it."""

import ast
import re

from tdref.homework.loading.program import Program, Reach
from tdref.homework.loading.syntax import (
    Function,
    is_env_step,
    is_update,
    name_of,
    targets_of,
    walk_all,
)
from tdref.homework.roles import RATES, TABLES, role_of

_SHOWS = re.compile(
    r"_*(p?print|plot|show|imshow|draw|display|render|visuali|log|info|debug|write|save|dump"
    r"|add_scalar|set_(description|postfix|title)|input)",
    re.IGNORECASE,
)
_ALWAYS_COUNTS = {*TABLES, *RATES, "counts", "policy", "behavior"}


def bystanders_of(program: Program, reach: Reach) -> list[ast.stmt]:
    """Go by names alone, and take whatever may reach an update, a step or a loop to matter."""
    statements = [one for one in walk_all(reach.nodes) if isinstance(one, ast.stmt)]
    own = {one.name for one in walk_all(reach.nodes) if isinstance(one, Function)}
    own |= {one.name for one in program.definitions()}
    trainers = (
        one for one in reach.nodes if program.summary(one).steps and program.summary(one).learns
    )
    results = [one for one in walk_all(trainers) if isinstance(one, ast.Return)]
    mattering: set[str] = set()

    def stands_by(node: ast.stmt) -> bool:
        calls = [one for one in ast.walk(node) if isinstance(one, ast.Call)]
        if is_update(node) or any(is_env_step(one) or name_of(one) == "reset" for one in calls):
            return False
        if any(name_of(one) in own and not _SHOWS.match(name_of(one)) for one in calls):
            return False
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr="append"))):
                return is_free({name_of(owner)})
            case ast.Expr(value=value):
                return bool(_SHOWS.match(name_of(value))) or not calls
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
                targets = [getattr(one, "elts", [one]) for one in targets_of(node)]
                return is_free({name_of(one) for group in targets for one in group})
            case ast.If() | ast.For() | ast.With():
                inner = (one for one in ast.iter_child_nodes(node) if isinstance(one, ast.stmt))
                return all(map(stands_by, inner))
        return isinstance(node, (ast.Assert, ast.Pass))

    def is_free(names: set[str]) -> bool:
        return not names & mattering and not _ALWAYS_COUNTS & set(map(role_of, names))

    size = -1
    while size < (size := len(mattering)):
        for node in [one for one in statements if not stands_by(one)]:
            if node not in results:  # these hold the statistics too
                mattering |= set(map(name_of, walk_all(_own_parts(node))))
    handed_in = set(walk_all(program.main.statements))
    return [one for one in statements if one in handed_in and stands_by(one)]


def _own_parts(node: ast.stmt) -> list[ast.AST]:
    """Give a statement's expressions, without the statements under it."""
    return [one for one in ast.iter_child_nodes(node) if isinstance(one, (ast.expr, ast.withitem))]
