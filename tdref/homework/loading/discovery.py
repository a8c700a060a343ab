"""Find what there is to check: training functions, agents, update functions and scripts."""

import ast
from dataclasses import replace

from tdref.homework.claims import REFINEMENTS, claims_of, is_outside, is_plain_claim
from tdref.homework.loading.entries import Entry, Way, by_method, by_variant, entry_for
from tdref.homework.loading.kinds import (
    agents_of,
    has_loop,
    is_claimed,
    is_template,
    is_update_function,
    is_whole,
    trains,
    trains_itself,
    with_plugs,
)
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.switches import switches_in
from tdref.homework.loading.syntax import (
    Function,
    is_method,
    parameter_roles,
)
from tdref.homework.loading.variants import plugged_in

# Code that calls these trains a network, and not a table.
_GRADIENTS = {"zero_grad", "apply_gradients", "GradientTape", "train_on_batch"}


def find_entries(program: Program) -> list[Entry]:
    """Give the entries in the order of the file, each with the algorithms that it claims."""
    own = [one for one in program.statements[program.main] if not _is_loose_method(one)]
    entries = _entries_among(program, own)
    if not entries:
        used = program.reach(*own).definitions
        entries = _entries_among(program, [one for one in used if one.name and one not in own])
    if not entries and claims_of(program.main.path.stem):
        entries = [entry_for(program, one) for one in own if is_template(program, one)]
    entries = [part for one in entries for part in by_method(program, one)]
    entries = [part for one in entries for part in by_variant(program, one)]
    entries = [one for one in entries if not _is_wrapped(program, one, entries)]
    entries = [one for one in entries if not is_outside(one.name or "")]
    entries = [one for one in entries if not _GRADIENTS & one.ways[0].reach(program).attributes]
    taken = {algorithm for one in entries if len(one.named) == 1 for algorithm in one.named}
    for entry in entries:
        entry.claims = _claims(entry, taken, program.main.path.stem)
    if is_outside(program.main.path.stem):
        entries = [one for one in entries if one.named]
    return sorted(entries, key=lambda one: one.definition.position)


def _is_loose_method(statement: Statement) -> bool:
    return isinstance(statement.node, Function) and is_method(statement.node)


def _is_wrapped(program: Program, part: Entry, entries: list[Entry]) -> bool:
    """Whether this is a variant that a function named for its algorithm already runs."""
    wrappers = (one for one in entries if one.definition is not part.definition)
    return bool(part.ways[0].variant.edits) and any(
        one.named[0] in part.named
        for one in wrappers
        if len(one.named) == 1 and part.definition in one.ways[0].reach(program).definitions
    )


def _ways_to_plug_in(program: Program, loop: Entry) -> dict[Statement, Way]:
    """Give a way for each agent class or update function that the loop is handed."""
    agents, way = agents_of(program), loop.ways[0]
    return {
        plug: replace(way, agent=plug if plug in agents else None, variant=variant)
        for variant in plugged_in(program, way.reach(program))
        if (plug := variant.plug) and (plug in agents or is_update_function(program, plug))
    }


def _claims(entry: Entry, taken: set[str], file_name: str) -> tuple[str, ...]:
    filed = claims_of(file_name)
    if len(entry.named) == 1:
        finer = REFINEMENTS.get(entry.named[0], ()) if len(filed) == 1 else ()
        claims = (*(one for one in filed if one in finer and one not in taken), *entry.named)
        # Nobody keeps two tables by accident, so a word that tdref does not know may mean "double".
        unclear = claims == ("q_learning",) and not is_plain_claim(entry.name or "")
        return (*claims, "double_q_learning") if unclear else claims
    if entry.named and entry.ways[0].variant.edits:
        return entry.named
    if taken and set(filed) <= taken and not entry.named:
        return ()
    if filed == ("q_learning",) and not entry.named:
        return (*filed, "double_q_learning")
    return (
        tuple(one for one in entry.named if one in filed and one not in taken)
        or entry.named
        or filed
    )


def _entries_among(program: Program, statements: list[Statement]) -> list[Entry]:
    agents = [one for one in agents_of(program) if one in statements]
    loops = _loops(program, statements)
    entries = {agent: entry_for(program, agent) for agent in agents}
    covered: list[Statement] = []
    for loop in loops:
        reach = program.reach(loop)
        used = _agents_run(program, reach)
        if isinstance(loop.node, Function) and "agent" in parameter_roles(loop.node):
            served = _served(loop, agents or agents_of(program))
            for agent in served:
                entry = entries.setdefault(agent, entry_for(program, agent))
                entry.ways.insert(-1, Way("trainer", loop, agent))
            if served:
                continue
        entry = entry_for(program, loop)
        if plugged := _ways_to_plug_in(program, entry):
            for plug, way in plugged.items():
                entries.setdefault(plug, entry_for(program, plug)).ways.insert(-1, way)
                covered += program.whole(plug).definitions[1:]
            continue
        helpers = used or [one for one in reach.definitions if is_update_function(program, one)]
        if len(used) > 1 or _compares(program, entry, helpers):
            # A run would show only the first of them, so each is run alone.
            for helper in helpers:
                if used or claims_of(helper.name):
                    entries.setdefault(helper, entry_for(program, helper))
            continue
        covered += [one for one in reach.definitions if one not in used]
        if len(helpers) == 1 and (used or not loop.name) and len(entry.named) != 1:
            # The loop only runs the helper, so the helper is what gets reported.
            way = Way(entry.ways[0].shape, loop, used[0] if used else None)
            entries.setdefault(helpers[0], entry_for(program, helpers[0])).ways.insert(-1, way)
            continue
        if len(helpers) == 1:
            entry.named = entry.named or claims_of(helpers[0].name)
            entry.ways[0].agent = used[0] if used else None
            entry.ways += entry_for(program, helpers[0]).ways
            if used and len(entries.get(used[0], entry).ways) == 1:
                entries.pop(used[0], None)
        entries[loop] = entry
    for agent in agents:
        covered += program.whole(agent).definitions[1:]
    rest = [one for one in statements if one not in covered and one not in entries]
    rest = [
        one for one in rest if is_update_function(program, one) or is_claimed(program, one, entries)
    ]
    called = [one for other in rest for one in program.reach(other).definitions[1:]]
    return [*entries.values(), *(entry_for(program, one) for one in rest if one not in called)]


def _loops(program: Program, statements: list[Statement]) -> list[Statement]:
    """Give the code that steps and learns, with one of each chain of callers and callees."""
    found = {one: program.reach(one) for one in statements if trains(program, one)}
    dropped = set()
    for outer, reach in found.items():
        classes = [one for one in reach.definitions if isinstance(one.node, ast.ClassDef)]
        if any(trains_itself(program, one) for one in classes):
            dropped.add(outer)
        inners = [one for one in reach.definitions[1:] if one.name and trains(program, one)]
        # A caller that has an update of its own is no mere wrapper, whatever else it calls.
        for inner in [one for one in inners if _learns(program, one) >= reach.learns]:
            if program.summary(outer.node).learns and program.summary(outer.node).steps:
                continue
            names_more = is_plain_claim(outer.name) and len(claims_of(inner.name)) != 1
            whole = is_whole(program, inner) or len(inners) > 1 or not has_loop(outer)
            if whole and not names_more:
                dropped.add(outer)
            elif not (whole and switches_in(program, program.reach(inner))):
                dropped.add(inner)  # with a switch, it may hold more than its wrappers run
    return [one for one in found if one not in dropped]


def _learns(program: Program, statement: Statement) -> bool:
    return with_plugs(program, program.reach(statement)).learns


def _agents_run(program: Program, reach: Reach) -> list[Statement]:
    """Give the agents that some code uses, without those that it only inherits from."""
    classes = [one for one in agents_of(program) if one in reach.definitions]
    bases = [base for one in classes for base in program.lineage(one)[1:]]
    outside = [one.node for one in reach.definitions if not isinstance(one.node, ast.ClassDef)]
    named = {name for node in outside for name in program.summary(node).mentions()}
    return [one for one in classes if one not in bases or one.name in named]


def _compares(program: Program, loop: Entry, updates: list[Statement]) -> bool:
    """Whether a loop runs the updates of several algorithms, with no switch to pick one."""
    claims = {claims_of(one.name) for one in updates} - {()}
    return len(claims) > 1 and len(loop.named) != 1 and by_variant(program, loop) == [loop]


def _served(loop: Statement, agents: list[Statement]) -> list[Statement]:
    """Give the agents that a loop may be meant for: `train_sarsa` is not for Q-learning's."""
    claims = set(claims_of(loop.name))
    return [one for one in agents if not claims or claims & set(claims_of(one.name) or claims)]
