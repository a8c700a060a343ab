"""Stand-ins for modules that are missing, or that only draw and would cost seconds to import."""

import dis
import sys
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

DISPLAY_MODULES = {
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tqdm", "IPython", "ipywidgets"),
    *("pygame", "tkinter", "turtle", "imageio", "cv2", "wandb", "tensorboardX", "pyvirtualdisplay"),
}
SLOW_MODULES = {"scipy", "pandas", "sklearn", "torch", "tensorflow", "keras", "jax", "sympy"}
"""These take seconds to import, so they are imported only for code that uses them."""
GYM_MODULES = {"gym", "gymnasium"}


class NeedsModule(BaseException):
    """A stand-in was asked for a number. It is no `Exception`, so the submission cannot hide it."""


class StandIn:
    """Takes any call, attribute or arithmetic, but never yields a number or a decision.

    `on_call(path, arguments)` may answer a call with something real.
    """

    def __init__(self, path: str, on_call: Callable[[str, tuple[Any, ...]], Any]) -> None:
        # A subclass of a missing class calls `Base.__init__(self)`, which must not come here.
        vars(self).update(_path=path, _on_call=on_call, __init__=_ignore)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(f"{self._path}.{name}", self._on_call)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if len(arguments) == 1 and isinstance(arguments[0], (FunctionType, type)):
            return arguments[0]  # a decorator
        answer = self._on_call(self._path, (*arguments, *named.values()))
        return self if answer is None else answer

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type("MissingBase", (), {"__init__": _ignore, "missing_base": self._path}),)

    def __instancecheck__(self, value: object) -> bool:
        made = self._on_call(self._path, (1,))  # as `gym.spaces.Discrete(1)` makes a real space
        return made is not None and type(value) is type(made)

    def __iter__(self) -> Iterator["StandIn"]:
        # `figure, axes = plt.subplots()` needs as many items as the caller unpacks.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_SEQUENCE":
            return iter([self] * count)
        return iter([self] * self._refuse())

    def __format__(self, specification: str) -> str:
        return self._path  # type: ignore[no-any-return]

    def __bool__(self) -> bool:
        return bool(self._refuse())

    def __float__(self) -> float:
        return float(self._refuse())

    def _refuse(self, *others: object) -> int:
        if self._path.partition(".")[0] in DISPLAY_MODULES:
            return 0
        raise NeedsModule(self._path)

    def _absorb(self, *others: object) -> "StandIn":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    __index__ = __len__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __getitem__ = __setitem__ = __enter__ = __neg__ = __abs__ = __round__ = _absorb
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = _absorb
    __truediv__ = __rtruediv__ = __or__ = __ror__ = __matmul__ = _absorb


def _ignore(*arguments: object, **named: object) -> Any:
    return None


class Bar:
    """A progress bar that shows nothing."""

    n = 0

    def __init__(self, iterable: Any = (), *arguments: object, **named: object) -> None:
        self._iterable = iterable

    def __iter__(self) -> Any:
        return iter(self._iterable)

    def __enter__(self) -> "Bar":
        return self

    def __getattr__(self, name: str) -> Any:
        return _ignore

    __exit__ = _ignore
    write = staticmethod(_ignore)


def _counted_bar(*bounds: int, **named: object) -> Bar:
    return Bar(range(*bounds))


class StandInModule(ModuleType):
    """A package in which every name is a stand-in, but for those in `real`."""

    def __init__(
        self, name: str, on_call: Callable[[str, tuple[Any, ...]], Any], real: dict[str, Any]
    ) -> None:
        super().__init__(name)
        self.__path__: list[str] = []
        self.__all__: list[str] = []
        self._on_call = on_call
        if name.partition(".")[0] == "tqdm":
            real = {"tqdm": Bar, "tqdm_notebook": Bar, "trange": _counted_bar}
            real |= {"tnrange": _counted_bar, "notebook": self, "auto": self}
        vars(self).update(real)

    def __getattr__(self, name: str) -> Any:
        return getattr(StandIn(self.__name__, self._on_call), name)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """Serve as the class that `import a.b` has put a module in the place of."""
        return StandIn(self.__name__, self._on_call)(*arguments, **named)
