"""A thing to check, the ways to run it, and its parts if it holds several algorithms."""

import ast
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from tdref.homework.claims import claims_of, is_plain_claim
from tdref.homework.loading.kinds import (
    agents_of,
    takes_experience,
)
from tdref.homework.loading.program import Program, Reach, Statement
from tdref.homework.loading.syntax import (
    Function,
    parameter_roles,
)
from tdref.homework.loading.variants import Variant, claims_by_table, variants_of

Shape: TypeAlias = Literal["trainer", "script", "agent", "update"]


@dataclass(eq=False)
class Way:
    """One way to run an entry: the code to start, and the agent class that it works with."""

    shape: Shape
    start: Statement
    agent: Statement | None = None
    # Of a class that holds several algorithms, the method for this one.
    method: str | None = None
    variant: Variant = field(default_factory=Variant)

    def reach(self, program: Program) -> Reach:
        """Give all the code that may run."""
        others = filter(None, [self.agent, self.variant.plug])
        return program.reach(self.start, *others, methods=program.methods(self.start))


@dataclass(eq=False)
class Entry:
    """A thing to check, under the name of `definition`, with the ways to run it, best first."""

    definition: Statement
    ways: list[Way]
    named: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()

    @property
    def name(self) -> str | None:
        """What it is reported as; a script has no name."""
        method, variant = self.ways[0].method, self.ways[0].variant
        if variant.made_by and variant.plug:
            return variant.plug.binds[0]
        return f"{self.definition.name}.{method}" if method else self.definition.name or None


def entry_for(program: Program, definition: Statement) -> Entry:
    """Make an entry of a definition that stands alone."""
    node = definition.node
    shape: Shape = "script"
    if isinstance(node, ast.ClassDef):
        shape = "agent"
    elif isinstance(node, Function):
        shape = "update" if takes_experience(node, program.reach(definition)) else "trainer"
    ways = [Way(shape, definition)]
    if isinstance(node, Function) and "agent" in parameter_roles(node):
        ways = [Way(shape, definition, agent) for agent in agents_of(program)] or ways
    named = claims_of(definition.name) if definition.name else claims_by_table(program, node)
    return Entry(definition, ways, named)


def by_method(program: Program, entry: Entry) -> list[Entry]:
    """Split a class that has a method for each of several algorithms."""
    definition = entry.definition
    named = {
        name: claims_of(name)
        for name in program.methods(definition)
        if is_plain_claim(name)
        and not name.startswith("_")
        and program.reach(definition, methods=[name]).may_learn
    }
    if len(set(named.values())) < 2:
        entry.named = entry.named or next(iter(named.values()), ())
        return [entry]
    return [Entry(definition, [Way("agent", definition, method=n)], named[n]) for n in named]


def by_variant(program: Program, entry: Entry) -> list[Entry]:
    """Split code that picks one of several algorithms, or runs them one after another."""
    first, name = entry.ways[0], entry.name or ""
    if first.variant.plug:
        return [entry]
    variants, found = variants_of(program, first.reach(program), name), []
    if first.start is not entry.definition and len(entry.named) == 1:
        # A loop that serves several agents has only to be told which one this is.
        variants = [one for one in variants if one.claims == entry.named]
    for variant in variants:
        ways = entry.ways[:1] if variant.drops_code else entry.ways
        ways = [replace(way, variant=variant) for way in ways]
        found.append(Entry(entry.definition, ways, variant.claims))
    return found or [entry]
