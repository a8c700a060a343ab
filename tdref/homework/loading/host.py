"""What loading asks of the run that it loads for, and what it gives back."""

import ast
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Protocol

from tdref.homework.loading.program import Program, Statement
from tdref.homework.loading.source import Source


class Host(Protocol):
    """The surroundings in which a submission is loaded."""

    @property
    def edits(self) -> dict[ast.AST, ast.AST]:
        """The parts of the code that are replaced for this run."""

    def constant(self, role: str, name: str, own: float, line: int = 0) -> float:
        """Give the value for a constant such as `ALPHA = 0.1`."""

    def settle(self, namespace: dict[str, Any], name: str, statement: Statement | None) -> None:
        """Adjust a global variable after the statement that binds it, run or not."""

    def answer(self, path: str, arguments: tuple[Any, ...]) -> Any:
        """Answer a call of a stand-in, or give None."""

    def needs(self, names: Iterable[str]) -> bool:
        """Whether the code that will run uses any of these global names."""

    def gym_names(self) -> dict[str, Any]:
        """Give what the stand-in for Gym really holds."""


@dataclass
class Loaded:
    """A loaded program. `failures` says why a variable could not be given its value."""

    run: Callable[[Statement], None]
    modules: dict[Source, ModuleType] = field(default_factory=dict)
    failures: dict[str, BaseException] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)

    def namespace(self, source: Source) -> dict[str, Any]:
        """Give a source's global variables."""
        return vars(self.modules[source]) if source in self.modules else {}

    def value(self, definition: Statement) -> Any:
        """Give a function or class, or raise what kept it from being defined."""
        namespace = self.namespace(definition.source)
        if definition.name not in namespace:
            raise self.failures.get(definition.name) or LookupError(definition.name)
        return namespace[definition.name]


class ProgramLoader(Protocol):
    """Loads from files, or lends code that is already running."""

    program: Program

    def load(self, start: Statement, host: Host) -> AbstractContextManager[Loaded]:
        """Make the program ready to run `start`."""
