"""Lend a run some code that is already loaded, as in a notebook, and give it back unchanged."""

import ast
import copy
import inspect
import linecache
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any

from tdref.homework.loading.host import Host, Loaded
from tdref.homework.loading.program import Program, Statement
from tdref.homework.loading.source import Source
from tdref.homework.loading.standins import DISPLAY_MODULES, GYM_MODULES, StandInModule
from tdref.homework.loading.tuning import tunable_role
from tdref.homework.roles import TABLES, role_of

_MAX_DEFINITIONS = 60


class LiveLoader:
    """Reads the source of a function or class, and of all that it uses from its own module."""

    def __init__(self, target: Any) -> None:
        self._target = target
        functions = _functions_of(target)
        if not functions:
            raise ValueError(
                f"verify takes a function or a class written in Python, not {target!r}"
            )
        self._globals = functions[0].__globals__
        self._sources: dict[str, Source] = {}
        self._syntax: dict[Any, Any] = {}
        seen = [target]
        for one in seen:
            self._read(one)
            names = [name for f in _functions_of(one) for name in _names_in(f.__code__)]
            used = [*getattr(one, "__bases__", ()), *(self._globals.get(name) for name in names)]
            for other in used:
                own = any(f.__globals__ is self._globals for f in _functions_of(other))
                if (own or other in getattr(one, "__bases__", ())) and _functions_of(other):
                    seen += [other] * (other not in seen and len(seen) < _MAX_DEFINITIONS)
        first, *others = self._sources.values()
        self.program = Program(first)
        for source in others:
            self.program.add(source)
        self.start = self.program.statements[first][0]

    def _read(self, definition: Any) -> None:
        functions = _functions_of(definition)
        file = functions[0].__code__.co_filename
        lines = [line.rstrip("\n") for line in linecache.getlines(file)]
        source = self._sources.setdefault(file, Source(Path(file), lines))
        nodes = [_syntax_of(function) for function in functions]
        self._syntax.update(zip(functions, nodes, strict=True))
        if isinstance(definition, type):
            bases = ", ".join(base.__name__ for base in definition.__bases__)
            node: Any = ast.parse(f"class {definition.__name__}({bases}): pass").body[0]
            node.body, node.lineno = nodes, nodes[0].lineno
            nodes = [node]
        source.statements += nodes

    @contextmanager
    def load(self, start: Statement, host: Host) -> Iterator[Loaded]:
        """Swap the globals that the code reads for the run's own, and swap them back after."""
        namespace = self._globals
        reach = self.program.reach(*self.program.definitions(), methods=self._method_names())
        before = {name: namespace[name] for name in reach.names if name in namespace}
        defaults = {one: (one.__defaults__, one.__kwdefaults__) for one in self._syntax}
        view = ModuleType("submission")
        try:
            for name, value in before.items():
                namespace[name] = self._lent(name, value, host)
                if role_of(name) == "env":
                    host.settle(namespace, name, None)
            lent = {name: namespace[name] for name in before}
            for function, node in self._syntax.items():
                _rebind_defaults(function, node.args, lent)
            vars(view).update(lent)
            vars(view)[self.start.name] = self._target
            yield Loaded(lambda statement: None, dict.fromkeys(self.program.statements, view))
        finally:
            namespace.update(before)
            for function, own in defaults.items():
                function.__defaults__, function.__kwdefaults__ = own

    def _method_names(self) -> list[str]:
        return [name for one in self.program.definitions() for name in self.program.methods(one)]

    def _lent(self, name: str, value: Any, host: Host) -> Any:
        if role := tunable_role(name, value):
            return host.constant(role, name, value)
        if isinstance(value, ModuleType):
            root = value.__name__.partition(".")[0]
            if root in DISPLAY_MODULES | GYM_MODULES:
                return StandInModule(value.__name__, host.answer, host.gym_names())
        if role_of(name) in (*TABLES, "counts"):
            with suppress(Exception):
                return copy.deepcopy(value)
        return value


def _rebind_defaults(function: Any, written: ast.arguments, lent: dict[str, Any]) -> None:
    """`eps=EPS` took its value when it was defined, so swapping the global does not reach it."""

    def rebound(default: ast.expr | None, value: Any) -> Any:
        return lent.get(default.id, value) if isinstance(default, ast.Name) else value

    if written.defaults:
        function.__defaults__ = tuple(map(rebound, written.defaults, function.__defaults__))
    keywords = zip(written.kwonlyargs, written.kw_defaults, strict=True)
    if named := {parameter.arg: default for parameter, default in keywords if default}:
        own = function.__kwdefaults__
        function.__kwdefaults__ = {name: rebound(named.get(name), own[name]) for name in own}


def _functions_of(definition: Any) -> list[Any]:
    members = vars(definition).values() if isinstance(definition, type) else [definition]
    unwrapped = (inspect.unwrap(getattr(one, "__func__", one)) for one in members if callable(one))
    return [one for one in unwrapped if inspect.isfunction(one)]


def _names_in(code: Any) -> list[str]:
    inner = [name for one in code.co_consts if inspect.iscode(one) for name in _names_in(one)]
    return [*code.co_names, *inner]


def _syntax_of(function: Any) -> ast.stmt:
    """Give a function's tree; where its source is lost, one that only mentions the same names."""
    code = function.__code__
    with suppress(OSError, SyntaxError):
        node = ast.parse(dedent(inspect.getsource(function))).body[0]
        if isinstance(node, ast.FunctionDef):
            return ast.increment_lineno(node, code.co_firstlineno - 1)
    names = [name for name in _names_in(code) if name.isidentifier()]
    body = "; ".join(["env.step(0)" if "step" in names else "pass", *(f"{n}.{n}" for n in names)])
    name = function.__name__ if function.__name__.isidentifier() else "function"
    return ast.parse(
        f"def {name}({', '.join(inspect.signature(function).parameters)}): {body}"
    ).body[0]
