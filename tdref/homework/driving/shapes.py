"""How each shape of submission is started. A new shape is one more function in SHAPES."""

import ast
import re
from collections.abc import Callable
from typing import Any

from tdref.homework.driving.agents import Anatomy, build_agent
from tdref.homework.driving.arguments import NOTHING, Binder, call, parameters
from tdref.homework.driving.faults import CannotDrive
from tdref.homework.driving.probe import EPISODES
from tdref.homework.driving.stepping import Loop, Method, Pupil
from tdref.homework.driving.tables import is_number, read_table
from tdref.homework.loading.syntax import name_of, walk_all
from tdref.homework.roles import TABLES, role_of, roles_of


def _train(binder: Binder, function: Any) -> Any:
    """Call a training function; one that plays a single episode is called again and again."""
    trial = binder.trial
    start = next((n for n, role in roles_of(parameters(function)).items() if role == "state"), None)
    if start and parameters(function)[start].default is not NOTHING:
        start = None
    arguments = binder.bind(function, ("state",))
    for _ in range(EPISODES):
        if start:
            arguments[start] = trial.layout.states[trial.probe.reset()]
        before = trial.probe.episodes
        result = call(function, arguments)
        budgeted = (
            "episodes" in roles_of(arguments).values() or before == 0 < trial.probe.episodes - 1
        )
        if budgeted or trial.probe.episodes != before + 1:
            break
        _carry_table(binder, arguments, result)
    return result


def _carry_table(binder: Binder, arguments: dict[str, Any], result: Any) -> None:
    """Pass on the tables that a call returned, in case it made new ones."""
    names = [name for name in arguments if role_of(name) in TABLES]
    parts = result if isinstance(result, tuple) else (result,)
    kinds = {type(arguments[name]) for name in names}
    tables = [one for one in parts if type(one) in kinds and read_table(one, binder.layout, True)]
    for name, table in zip(names, tables, strict=False):
        if not any(table is arguments[other] for other in names):
            arguments[name] = binder.trial.watcher.roots[name] = table


def _trainer(binder: Binder) -> Any:
    way = binder.plan.way
    function = binder.trial.loaded.value(way.start)
    if way.agent and "agent" in roles_of(parameters(function)).values():
        binder.given["agent"] = build_agent(binder, way.agent)
    return _train(binder, function)


def _script(binder: Binder) -> None:
    binder.trial.loaded.run(binder.plan.way.start)


def _agent(binder: Binder) -> Any:
    definition = binder.plan.way.start
    anatomy = Anatomy(binder, definition, build_agent(binder, definition))
    trainer = anatomy.trainer()
    return _train(binder, trainer) if trainer else Loop(binder, anatomy.pupil()).run()


def _update(binder: Binder) -> Any:
    function = binder.trial.loaded.value(binder.plan.way.start)
    roles = set(roles_of(parameters(function)).values())
    method = Method(function, binder, lists_episodes=not roles & {"reward", "episode"})
    if "reward" in method.names and not {"state", "next_state"} <= set(method.names):
        raise CannotDrive("tdref cannot tell which parameters are the state and the next state.")
    tables, reach = [name for name in method.fixed if role_of(name) in TABLES], binder.plan.reach
    only_computes = len(tables) == 1 and not any(map(_stores_entry, walk_all(reach.nodes)))

    def hear(**experience: Any) -> Any:
        result = method(**experience)
        if only_computes and is_number(result) and "state" in experience:
            _store(method.fixed[tables[0]], experience, "action" in method.names, result)
        _carry_table(binder, method.fixed, result)
        return result

    pupil = Pupil(hear, list(method.names))
    pupil.ends_with_none = "next_state" in method.optional and "done" not in method.names
    return Loop(binder, pupil).run()


def _stores_entry(node: ast.AST) -> bool:
    stored = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    return stored and not re.search("prob|policy|pi|weight|^p$", name_of(node))


def _store(table: Any, experience: dict[str, Any], by_action: bool, value: float) -> None:
    """Write the new value that an update function returned and left to its caller to store."""
    state, action = experience["state"], experience["action"]
    if not by_action:
        table[state] = value
    elif isinstance(table, dict) and state not in table:
        table[state, action] = value
    else:
        table[state][action] = value


SHAPES: dict[str, Callable[[Binder], Any]] = {
    "trainer": _trainer,
    "script": _script,
    "agent": _agent,
    "update": _update,
}
