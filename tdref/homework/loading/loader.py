"""Run a submission's imports, constants and definitions, and leave its top-level work alone."""

import __future__

import ast
import random
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from math import inf, nan
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from tdref.homework.loading.host import Host, Loaded
from tdref.homework.loading.program import Program, Statement
from tdref.homework.loading.source import Source
from tdref.homework.loading.standins import (
    DISPLAY_MODULES,
    GYM_MODULES,
    SLOW_MODULES,
    NeedsModule,
    StandIn,
    StandInModule,
)
from tdref.homework.loading.syntax import LOOPS, Function, name_of
from tdref.homework.loading.tuning import HOOK, Tuner
from tdref.homework.stalls import Stalled, patience

_STATEMENT_SECONDS = 1.0
_ENDS_PROCESS = {"kill", "_exit", "exit", "quit", "abort", "system", "fork", "Popen", "rmtree"}
_RETIRED_FROM_NUMPY: dict[str, object] = {
    "float": float,
    "float_": float,
    "int": int,
    "object": object,
    "Inf": inf,
    "infty": inf,
    "NINF": -inf,
    "NaN": nan,
}
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class Loader:
    """Loads a program afresh for each run, so that no run sees another's tables."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._codes: dict[Statement, CodeType] = {}
        self._edits: dict[ast.AST, ast.AST] = {}
        self._wanted: dict[Statement, bool] = {}
        self._slow: set[Statement] = set()
        self._tuner = Tuner(program)

    @contextmanager
    def load(self, start: Statement, host: Host) -> Iterator[Loaded]:
        """Give the modules as `start` sees them; imports are served for as long as this lasts."""
        if host.edits != self._edits:
            self._edits, self._codes = host.edits, {}
        loaded = Loaded(run=lambda one: exec(self._code(one), loaded.namespace(one.source)))
        importer = _Importer(self, host, loaded)
        first, last = _Finder(importer.replace), _Finder(importer.supply)
        sys.meta_path[:] = [first, *sys.meta_path, last]
        search_path = list(sys.path)
        try:
            for source in dict.fromkeys([self.program.main, start.source]):
                if source not in loaded.modules:
                    module = ModuleType(f"submission_{len(loaded.modules)}")
                    sys.modules[module.__name__] = module
                    importer.served.append(module.__name__)
                    self.fill(module, source, host, loaded, start)
            yield loaded
        finally:
            sys.meta_path[:] = [one for one in sys.meta_path if one not in (first, last)]
            sys.path[:] = search_path
            for name in importer.served:
                sys.modules.pop(name, None)

    def fill(
        self,
        module: ModuleType,
        source: Source,
        host: Host,
        loaded: Loaded,
        start: Statement | None = None,
    ) -> None:
        """Run what is wanted of one source. Past the use of `start`, nothing is bound anew."""
        loaded.modules[source] = module
        namespace = vars(module)
        # Whatever the code writes beside itself lands in the scratch folder.
        namespace |= {HOOK: host.constant, "__file__": str(Path(source.path.name).absolute())}
        namespace |= {name: StandIn("IPython", host.answer) for name in ("get_ipython", "display")}
        cut = self._cut(start) if start and start.source is source else sys.maxsize
        for statement in self.program.statements[source]:
            if statement.guarded and source is not self.program.main:
                continue
            late = statement.position >= cut
            if late and all(name in namespace for name in statement.binds):
                continue
            if late and start and not start.name and not statement.name:
                continue
            if self._is_wanted(statement) and statement not in self._slow:
                self._run(statement, host, loaded)
            for name in statement.binds:
                host.settle(namespace, name, statement)

    def _run(self, statement: Statement, host: Host, loaded: Loaded) -> None:
        imports = isinstance(statement.node, (ast.Import, ast.ImportFrom, ast.Try))
        try:
            with patience(None if imports else _STATEMENT_SECONDS):
                loaded.run(statement)
        except (Exception, SystemExit, NeedsModule, Stalled) as error:
            if isinstance(error, (Stalled, MemoryError)):
                self._slow.add(statement)
            loaded.failures |= dict.fromkeys(statement.binds, error)
        if imports:
            seed = random.getrandbits(32)  # with or without NumPy, so that later draws are the same
            if numpy := sys.modules.get("numpy"):
                for name, value in _RETIRED_FROM_NUMPY.items():
                    vars(numpy).setdefault(name, value)
                numpy.random.seed(seed)

    def _cut(self, start: Statement) -> int:
        """Give the position at which the file first puts `start` to use."""
        if not start.name:
            return start.position
        for later in self.program.statements[start.source][start.position + 1 :]:
            if later.name == start.name:
                return start.position + 1
            if not later.name and start.name in self.program.summary(later.node).names:
                return later.position
        return sys.maxsize

    def _code(self, statement: Statement) -> CodeType:
        if statement not in self._codes:
            node = self._tuner.tuned(statement.node, self._edits)
            if isinstance(node, ast.ImportFrom) and statement.source is self.program.main:
                node = _absolute(node)
            tree, path = ast.Module([node], []), str(statement.source.path)
            self._codes[statement] = compile(tree, path, "exec", _LAZY_ANNOTATIONS, True)
        return self._codes[statement]

    def _is_wanted(self, statement: Statement) -> bool:
        if statement not in self._wanted:
            self._wanted[statement] = bool(statement.name) or self._sets_up(statement)
        return self._wanted[statement]

    def _sets_up(self, statement: Statement) -> bool:
        """Whether a statement prepares something, as opposed to training, testing or drawing."""
        node, reach = statement.node, self.program.reach(statement)
        if any(isinstance(part, (Function, ast.ClassDef)) for part in ast.walk(node)):
            return not self.program.summary(node).steps or not isinstance(node, LOOPS)
        if self.program.summary(node).mentions() & _ENDS_PROCESS or reach.steps:
            return False
        if isinstance(node, ast.Expr):
            return isinstance(node.value, ast.Call) and self._fills_in(node.value, statement)
        if isinstance(node, (*LOOPS, ast.With)):
            return not reach.learns and not isinstance(node, ast.While)
        return not isinstance(node, (ast.Assert, ast.Raise, ast.Delete))

    def _fills_in(self, call: ast.Call, statement: Statement) -> bool:
        """Whether a bare call is like `parser.add_argument(...)` or `initialise_table()`."""
        if isinstance(call.func, ast.Attribute):
            owner = self.program.resolve(name_of(call.func.value), statement)
            return owner is not None and not self.program.reach(statement).learns
        return bool(re.match(r"_*(init|setup|set_up|reset|build|fill)", name_of(call)))


def _absolute(node: ast.ImportFrom) -> ast.stmt:
    """Read `from .helpers import x` as the file would if it were run alone."""
    plain = ast.ImportFrom(node.module, node.names, 0) if node.module else ast.Import(node.names)
    return ast.copy_location(plain, node)


class _Finder:
    def __init__(self, find: Any) -> None:
        self._find = find

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        return self._find(name)


class _Importer:
    """Replaces Gym and the drawing modules; supplies those that are nearby or missing."""

    def __init__(self, loader: Loader, host: Host, loaded: Loaded) -> None:
        self._loader, self._host, self._loaded = loader, host, loaded
        self._program = loader.program
        self.served: list[str] = []

    def replace(self, name: str) -> ModuleSpec | None:
        root = name.partition(".")[0]
        if (
            root not in DISPLAY_MODULES | GYM_MODULES | SLOW_MODULES
            or not self._asked_by_submission()
        ):
            return None
        if root in SLOW_MODULES and self._host.needs(self._program.aliases_of(root)):
            return None
        return self._spec(name)

    def supply(self, name: str) -> ModuleSpec | None:
        if not self._asked_by_submission():
            return None
        parent = sys.modules.get(name.rpartition(".")[0])
        if parent is None or isinstance(parent, StandInModule) or self._program.locate(name):
            return self._spec(name)
        return None

    def _asked_by_submission(self) -> bool:
        """Libraries must still find out that their optional modules are missing."""
        frame: Any = sys._getframe(3)
        while frame.f_globals.get("__name__", "").lstrip("_").startswith(("importlib", "frozen")):
            frame = frame.f_back
        return HOOK in frame.f_globals

    def _spec(self, name: str) -> ModuleSpec:
        self.served.append(name)
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        root = spec.name.partition(".")[0]
        if root not in DISPLAY_MODULES | GYM_MODULES:
            source, path = self._program.module(spec.name), self._program.locate(spec.name)
            if (source and not source.broken) or (path and path.is_dir()):
                return None
            if root not in SLOW_MODULES or self._host.needs(self._program.aliases_of(root)):
                self._loaded.missing.append(spec.name)
        real = self._host.gym_names() if root in GYM_MODULES else {}
        return StandInModule(spec.name, self._host.answer, real)

    def exec_module(self, module: ModuleType) -> None:
        source = self._program.modules.get(module.__name__)
        if source and not isinstance(module, StandInModule):
            if source.path.name != "__init__.py":
                module.__package__ = module.__name__.rpartition(".")[0]
                module.__spec__ = None
            self._loader.fill(module, source, self._host, self._loaded)
