"""A submission with the modules beside it, and which of their definitions reach which."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tdref.homework.downloads import companions
from tdref.homework.loading.source import Source, Unreadable, imported_by, read_source
from tdref.homework.loading.syntax import (
    Function,
    Summary,
    bound_names,
    is_main_guard,
    methods_of,
    name_of,
    parameter_roles,
    parameters_of,
    summarise,
    walk_all,
)

_MAX_MODULES = 40


@dataclass(eq=False)
class Statement:
    """A top-level statement, and where it stands."""

    node: ast.stmt
    source: Source
    position: int
    guarded: bool = False

    @property
    def name(self) -> str:
        """The name of the function or class that it defines, if it does."""
        return getattr(self.node, "name", "")

    @cached_property
    def binds(self) -> list[str]:
        """The variables that it binds."""
        return bound_names(self.node)


@dataclass
class Reach(Summary):
    """Some code together with all that it may call."""

    nodes: dict[ast.AST, Source] = field(default_factory=dict)
    definitions: list[Statement] = field(default_factory=list)


class Program:
    """The sources of a submission; the first is the file that was handed in."""

    def __init__(self, main: Source, folders: Iterable[Path] = ()) -> None:
        self.main = main
        self.folders = list(folders)
        self._companions = companions(main.path)
        self.modules: dict[str, Source] = {}
        self.statements: dict[Source, list[Statement]] = {}
        self.imports: list[str] = []
        self._import_nodes: list[ast.AST] = []
        self._bindings: dict[str, list[Statement]] = {}
        self._summaries: dict[ast.AST, Summary] = {}
        self.add(main)

    def add(self, source: Source) -> None:
        """Take in a source, and the modules that it imports from nearby."""
        flat = enumerate(_flatten(source.statements, False))
        self.statements[source] = [Statement(node, source, i, guard) for i, (node, guard) in flat]
        for statement in self.statements[source]:
            if statement.name or isinstance(statement.node, (ast.Assign, ast.AnnAssign)):
                for name in statement.binds:
                    self._bindings.setdefault(name, []).append(statement)
        nodes = [node for node in walk_all(source.statements) if imported_by(node)]
        imports = [name for node in nodes for name in imported_by(node)]
        self._import_nodes += nodes
        self.imports += imports
        for name in imports:
            self.module(name)

    def locate(self, name: str) -> Path | None:
        """Find the file or package folder of a module that lies near the submission."""
        if name in self._companions:
            return self._companions[name]
        for folder in self.folders:
            base = folder.joinpath(*name.split("."))
            for path in (base / "__init__.py", base.parent / f"{base.name}.py", base):
                if path.is_file() if path != base else path.is_dir():
                    return path
        return None

    def module(self, name: str) -> Source | None:
        """Give the source of a nearby module."""
        if name not in self.modules and len(self.modules) < _MAX_MODULES:
            try:
                path = self.locate(name)
                if path is None or path.is_dir() or path == self.main.path:
                    return None
                self.modules[name] = read_source(path)
            except (Unreadable, OSError):
                return None
            self.add(self.modules[name])
        return self.modules.get(name)

    def packages(self) -> set[str]:
        """Give the top-level packages that are imported."""
        return {name.partition(".")[0] for name in self.imports}

    def aliases_of(self, package: str) -> set[str]:
        """Give the variables that imports from a package bind."""
        return {
            name
            for node in self._import_nodes
            if package in (name.partition(".")[0] for name in imported_by(node))
            for name in bound_names(node)
        }

    def definitions(self) -> list[Statement]:
        """Give every top-level function and class."""
        return [one for group in self.statements.values() for one in group if one.name]

    def resolve(self, name: str, user: Statement) -> Statement | None:
        """Give the statement that binds `name` for `user`: the last before it, else the next."""
        found = self._bindings.get(name, [])
        own = [one for one in found if one.source is user.source and one is not user]
        earlier = [one for one in own if one.position < user.position]
        elsewhere = [one for one in found if one.source is not user.source and one.name]
        return next(iter(earlier[-1:] or own or elsewhere), None)

    def lineage(self, definition: Statement) -> list[Statement]:
        """Give a class and then its bases, as far as their source is at hand."""
        family = [definition]
        for member in family:
            for base in getattr(member.node, "bases", ()):
                parent = self.resolve(name_of(base), member)
                if parent and isinstance(parent.node, ast.ClassDef) and parent not in family:
                    family.append(parent)
        return family

    def methods(self, definition: Statement) -> dict[str, Function]:
        """Give a class's methods, inherited ones included."""
        classes = [one.node for one in reversed(self.lineage(definition))]
        return {m.name: m for c in classes if isinstance(c, ast.ClassDef) for m in methods_of(c)}

    def parameters(self, definition: Statement) -> list[str]:
        """Give the named parameters of a function, or of a class's constructor."""
        function = self.methods(definition).get("__init__", definition.node)
        return parameters_of(function) if isinstance(function, Function) else []

    @cached_property
    def literals(self) -> dict[str, list[ast.expr]]:
        """The lists, tuples and dicts that the file assigns to each name."""
        found: dict[str, list[ast.expr]] = {}
        for node in walk_all(self.main.statements):
            match node:
                case ast.Assign(targets=[target, *_], value=ast.List() | ast.Tuple() | ast.Dict()):
                    found.setdefault(name_of(target), []).append(node.value)
        return found

    def summary(self, node: ast.AST) -> Summary:
        """Summarise one function or statement, without what it calls."""
        if node not in self._summaries:
            self._summaries[node] = summarise(node)
        return self._summaries[node]

    def reach(self, *starts: Statement, methods: Iterable[str] = ()) -> Reach:
        """Follow names from `starts`. Of a class, only the methods that are mentioned count."""
        reach = Reach(attributes=set(methods), definitions=list(starts))
        size = -1
        while size < (size := len(reach.nodes) + len(reach.definitions)):
            for statement in list(reach.definitions):
                for node in _parts(statement.node, reach.attributes):
                    if node not in reach.nodes:
                        reach.nodes[node] = statement.source
                        reach.add(self.summary(node))
                        self._follow(node, statement, reach)
        return reach

    def _follow(self, node: ast.AST, user: Statement, reach: Reach) -> None:
        summary = self.summary(node)
        for name in sorted(summary.names | summary.attributes):
            found = self.resolve(name, user)
            if found is None or found in reach.definitions:
                continue
            if name in summary.names or (found.name and found.source is not user.source):
                # `agent = Agent()` leads on to the class; `Q = train()` is only a result.
                called = self.resolve(name_of(getattr(found.node, "value", None)), found)
                if found.name or not (called and isinstance(called.node, Function)):
                    reach.definitions.append(found)

    def whole(self, definition: Statement) -> Reach:
        """Give the reach of a definition with all of its methods."""
        return self.reach(definition, methods=self.methods(definition))

    def learns(self) -> bool:
        """Whether there is plainly an update somewhere in the file that was handed in."""
        return any(self.summary(one.node).learns for one in self.statements[self.main])

    def is_environment(self, definition: Statement) -> bool:
        """Whether this is a class with `reset` and `step` that does no learning."""
        methods = self.methods(definition)
        return (
            {"reset", "step"} <= methods.keys()
            and "reward" not in parameter_roles(methods["step"])
            and not self.summary(methods["step"]).steps
            and not any(self.summary(method).learns for method in methods.values())
        )


def _flatten(statements: list[ast.stmt], guarded: bool) -> Iterator[tuple[ast.stmt, bool]]:
    for node in statements:
        if isinstance(node, ast.If) and is_main_guard(node):
            yield from _flatten(node.body, True)
        else:
            yield node, guarded


def _parts(node: ast.stmt, attributes: set[str]) -> list[ast.AST]:
    if not isinstance(node, ast.ClassDef):
        return [node]
    used = (
        one
        for one in node.body
        if not isinstance(one, Function) or one.name in attributes or one.name.startswith("__")
    )
    return [*node.bases, *used]


def open_program(path: Path) -> Program:
    """Read a submission. Its modules may lie beside it, or where it extends `sys.path` to."""
    source = read_source(path)
    folders = [path.parent]
    for node in walk_all(source.statements):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="path")), args=[*_, last]):
                if name_of(node) in ("append", "insert"):
                    literal = isinstance(last, ast.Constant)
                    folders.append(path.parent / (str(ast.literal_eval(last)) if literal else ".."))
    return Program(source, folders)
