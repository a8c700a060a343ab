"""How each shape of submission is started. A new shape is one more function in SHAPES."""

import inspect
from collections.abc import Callable, Generator
from typing import Any

from tdref.homework.driving.agents import DRAWS, Anatomy, build_agent
from tdref.homework.driving.arguments import Binder
from tdref.homework.driving.calling import NOTHING, call, parameters
from tdref.homework.driving.faults import CannotDrive
from tdref.homework.driving.stepping import Loop, Method, Pupil
from tdref.homework.driving.tables import Lookup, is_number, read_table
from tdref.homework.loading.syntax import Function, parameters_of, stores_entry, walk_all
from tdref.homework.recording import EPISODES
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
        if inspect.isgenerator(result):  # it trains only as its progress is read
            result = _last(result)
        elif inspect.isfunction(result) and not trial.run.steps:  # it only made the trainer
            return _train(binder, result)
        budgeted = (
            "episodes" in roles_of(arguments).values() or before == 0 < trial.probe.episodes - 1
        )
        if budgeted or trial.probe.episodes != before + 1:
            break
        _carry_table(binder, arguments, result)
    return result


def _last(progress: Generator[Any, Any, Any]) -> Any:
    """Run a generator to its end, and give what it returns."""
    while True:
        try:
            next(progress)
        except StopIteration as end:
            return end.value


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
    if way.variant.made_by:
        function = binder.evaluate(way.variant.made_by)
    if way.agent and "agent" in roles_of(parameters(function)).values():
        binder.given["agent"] = build_agent(binder, way.agent)
    return _train(binder, function)


def _script(binder: Binder) -> None:
    binder.trial.loaded.run(binder.plan.way.start)


def _agent(binder: Binder) -> Any:
    definition = binder.plan.way.start
    anatomy = Anatomy(binder, definition, build_agent(binder, definition))
    getter, trainer = anatomy.getter(), anatomy.trainer()
    if getter and binder.trial.choices.pick("getter", (False, True)):
        binder.trial.watcher.roots["values"] = Lookup(getter, len(parameters(getter)) > 1)
    return _train(binder, trainer) if trainer else Loop(binder, anatomy.pupil()).run()


def _update(binder: Binder) -> Any:
    function, reach = binder.trial.loaded.value(binder.plan.way.start), binder.plan.reach
    roles = set(roles_of(parameters(function)).values())
    method = Method(function, binder, () if roles & {"reward", "episode"} else ("episodes",))
    if "reward" in method.names and not {"state", "next_state"} <= set(method.names):
        raise CannotDrive("tdref cannot tell which parameters are the state and the next state.")
    tables = [name for name in method.fixed if role_of(name) in TABLES]
    only_computes = len(tables) == 1 and not any(map(stores_entry, walk_all(reach.nodes)))
    caller_tosses = len(tables) == 2 and "coin" not in roles and not reach.mentions() & DRAWS

    def hear(**experience: Any) -> Any:
        if caller_tosses and experience.get("coin"):
            method.fixed |= {tables[0]: method.fixed[tables[1]], tables[1]: method.fixed[tables[0]]}
        result = method(**experience)
        if only_computes and is_number(result) and "state" in experience:
            _store(method.fixed[tables[0]], experience, "action" in method.names, result)
        _carry_table(binder, method.fixed, result)
        return result

    pupil = Pupil(hear, list(method.names), _chooser(binder, method, tables))
    pupil.end_mark = method.end_mark
    return Loop(binder, pupil).run()


def _chooser(binder: Binder, learner: Method, tables: list[str]) -> Callable[..., Any] | None:
    """Give the ε-greedy function that comes with an update function, if there is one."""
    program, found = binder.plan.program, []
    for definition in program.statements[program.main]:
        node, reach = definition.node, program.reach(definition)
        roles = roles_of(parameters_of(node)) if isinstance(node, Function) else {}
        own = [name for name, role in roles.items() if role in TABLES]
        draws = reach.mentions() & DRAWS and not reach.learns and not reach.steps
        if draws and "epsilon" in roles.values() and len(own) == len(tables) > 0:
            found.append((binder.trial.loaded.value(definition), own, "state" in roles.values()))
    if len(found) != 1 or "action" not in learner.names:
        return None
    function, own, takes_state = found[0]
    if not binder.trial.choices.pick("chooser", (True, False)):
        return None
    method = Method(function, binder, TABLES)

    def choose(state: Any) -> Any:
        for name, table in zip(own, tables, strict=True):
            method.fixed[name] = (
                learner.fixed[table] if takes_state else learner.fixed[table][state]
            )
        return method(state=state)

    return choose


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
