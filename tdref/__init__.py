"""Temporal-difference learning, exactly as in Sutton & Barto's chapter 6.

The public names are listed in `tdref.api`. They load on first use, because pytest imports this
package at every start, whether or not it is asked to check homework.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tdref.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from importlib.util import find_spec

        if name.isidentifier() and find_spec(f"tdref.{name}"):
            return import_module(f"tdref.{name}")
        api = import_module("tdref.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'tdref' has no attribute {name!r}")
        value = globals()[name] = getattr(api, name)
        return value

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
