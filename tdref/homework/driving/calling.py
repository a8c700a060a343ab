"""Read a function's parameters, and call it by their names."""

import inspect
from typing import Any

NOTHING: Any = inspect.Parameter.empty
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def parameters(function: Any) -> dict[str, inspect.Parameter]:
    """Give the named parameters; a class that takes **kwargs also has those of its bases."""
    found = dict(inspect.signature(function).parameters)
    for base in function.__mro__[1:-1] if isinstance(function, type) else ():
        if not any(one.kind is one.VAR_KEYWORD for one in found.values()):
            break
        named = {name: one for name, one in found.items() if one.kind not in _VARIADIC}
        found = {**inspect.signature(base).parameters, **named}
    return {name: one for name, one in found.items() if one.kind not in _VARIADIC}


def call(function: Any, arguments: dict[str, Any]) -> Any:
    """Call with arguments by name, even those that may only be given by position."""
    code = getattr(function, "__code__", None)
    by_position = code.co_varnames[: code.co_posonlyargcount] if code else ()
    named = {name: value for name, value in arguments.items() if name not in by_position}
    return function(*(arguments[name] for name in by_position if name in arguments), **named)
