"""Let a package load its public names on first use, which keeps start-up short."""

TYPE_CHECKING = False  # importing `typing` would cost more than all that this saves
if TYPE_CHECKING:
    from typing import Any


def load_on_first_use(package: "dict[str, Any]", homes: str, subpackages: str = "") -> None:
    """Serve each name in the package's `__all__` from the first of the `homes` that has it."""

    def load(module: str) -> object:
        from importlib import import_module

        return import_module(f"{package['__name__']}.{module}")

    def find(name: str) -> object:
        if name in subpackages.split():
            return load(name)
        if name not in package["__all__"]:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        modules = (vars(load(home)) for home in homes.split())
        package[name] = next(names[name] for names in modules if name in names)
        return package[name]

    package.update(__getattr__=find, __dir__=lambda: {*package, *package["__all__"]})
