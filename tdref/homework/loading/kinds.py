"""What kind of code a top-level statement is: a trainer, an agent, an update or a template."""

import ast
from collections.abc import Container

from tdref.homework.claims import claims_of, is_plain_claim
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.syntax import (
    LOOPS,
    Function,
    is_stub,
    name_of,
    parameter_roles,
    walk_all,
)
from tdref.homework.loading.variants import plugged_in
from tdref.homework.roles import TABLES, role_of, words

_TRAINING_WORDS = {"train", "training", "learn", "learning", "fit", "update"}
_WATCHING_WORDS = {"plot", "show", "print", "render", "test", "compare", "demo", "visualize"}


def trains(program: Program, statement: Statement) -> bool:
    """Whether this code takes steps and learns from them."""
    node = statement.node
    if not isinstance(node, (Function, *LOOPS, ast.With, ast.Try, ast.If)):
        return False
    if not statement.name and not has_loop(statement):
        return False
    roles = parameter_roles(node) if isinstance(node, Function) else set()
    reach = program.reach(statement, *(agents_of(program) if "agent" in roles else ()))
    if not (reach.steps or "generator" in roles):
        return False
    reach = with_plugs(program, reach)
    if reach.learns or "agent" in roles or not statement.name:
        return reach.learns or (
            reach.may_learn and not statement.name and is_whole(program, statement)
        )
    return reach.may_learn and not _WATCHING_WORDS & set(words(statement.name))


def with_plugs(program: Program, reach: Reach) -> Reach:
    """Where code does no learning of its own, add the functions that it is handed."""
    plugs = [] if reach.learns else [one.plug for one in plugged_in(program, reach) if one.plug]
    return program.reach(*reach.definitions, *plugs) if plugs else reach


def has_loop(statement: Statement) -> bool:
    """Whether there is a loop in it."""
    return any(isinstance(node, LOOPS) for node in ast.walk(statement.node))


def is_whole(program: Program, statement: Statement) -> bool:
    """Whether it runs many episodes, and not just one."""
    node = statement.node
    if isinstance(node, Function) and "episodes" in parameter_roles(node):
        return True
    for loop in ast.walk(node):
        if isinstance(loop, LOOPS):
            body = Statement(loop, statement.source, statement.position)
            if "reset" in program.reach(body).attributes:
                return True
    return False


def trains_itself(program: Program, definition: Statement) -> bool:
    """Whether this class runs its own episodes."""
    reach = program.whole(definition)
    return reach.steps and reach.may_learn and not program.is_environment(definition)


def agents_of(program: Program) -> list[Statement]:
    """Give the classes that learn, without bases and variants that add no claim of their own."""
    classes = [
        one
        for one in program.definitions()
        if isinstance(one.node, ast.ClassDef) and _is_agent(program, one)
    ]
    # A class that is defined again under its own name is an earlier answer, and no mere base.
    bases = [b for one in classes for b in program.lineage(one)[1:] if b.name != one.name]
    return [
        one
        for one in classes
        if len(claims_of(one.name)) == 1
        or not (one in bases or any(len(claims_of(b.name)) == 1 for b in program.lineage(one)))
    ]


def _is_agent(program: Program, definition: Statement) -> bool:
    if program.is_environment(definition) or definition.name.startswith("Test"):
        return False
    methods = program.methods(definition).values()
    hears = any(parameter_roles(one) & {"reward", "episode", "transition"} for one in methods)
    reach = program.whole(definition)
    return (
        reach.learns
        or (reach.may_learn and (hears or reach.steps))
        or (bool(claims_of(definition.name)) and (hears or is_plain_claim(definition.name)))
    ) and (is_plain_claim(definition.name) or any(one.name[:2] != "__" for one in methods))


def takes_experience(function: Function, reach: Reach) -> bool:
    """Whether it is handed steps or episodes, and takes none itself."""
    roles = parameter_roles(function)
    if reach.steps or ("dataset" not in roles and roles & {"env", "generator"}):
        return False
    iterated = (one.iter for one in ast.walk(function) if isinstance(one, ast.For))
    listed = any(isinstance(one, ast.Name) and role_of(one.id) == "episodes" for one in iterated)
    return listed or bool(roles & {"reward", "transition", "episode", "dataset"})


def is_update_function(program: Program, statement: Statement) -> bool:
    """Whether this function learns from the experience that it is handed."""
    node = statement.node
    if not isinstance(node, Function):
        return False
    reach, roles = program.reach(statement), parameter_roles(node)
    placed = bool(roles & {"state", "transition", "episode", "episodes", "dataset"})
    learns = reach.learns or (reach.may_learn and is_plain_claim(node.name))
    return placed and learns and takes_experience(node, reach)


def is_claimed(program: Program, statement: Statement, entries: Container[Statement]) -> bool:
    """Whether a function that neither trains nor updates is still named as an answer."""
    node = statement.node
    if not isinstance(node, Function) or not claims_of(node.name):
        return False
    if any(one in entries for one in program.reach(statement).definitions):
        return False
    takes_env = "env" in parameter_roles(node) and not _WATCHING_WORDS & set(words(node.name))
    steps = program.reach(statement).steps
    return is_plain_claim(node.name) or (takes_env and (not steps or is_whole(program, statement)))


def is_template(program: Program, statement: Statement) -> bool:
    """Whether this is where the answer should be, in a file that names one and holds none."""
    node = statement.node
    if isinstance(node, ast.ClassDef):
        methods = program.methods(statement).values()
        return any("reward" in parameter_roles(one) and is_stub(one) for one in methods)
    if isinstance(node, Function):
        takes = parameter_roles(node) & {"env", "reward", "episodes", *TABLES}
        return bool(takes and _TRAINING_WORDS & set(words(node.name)))
    resets = any(name_of(one) == "reset" for one in walk_all([node]))
    return isinstance(node, LOOPS) and resets
