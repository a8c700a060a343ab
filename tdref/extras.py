"""Optional dependencies."""

from importlib import import_module
from types import ModuleType


class MissingExtra(ImportError):
    """A feature needs a package that is not installed."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import `module`, or say in one line which extra brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        raise MissingExtra(
            f'this needs {package}: run pip install ".[{extra}]" in the tdref folder'
        ) from error
