"""Which of the files import which, read without running them."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tdref.homework.downloads import companions
from tdref.homework.loading.source import imported_names


def importers(files: Sequence[Path]) -> dict[Path, list[Path]]:
    """For each file, the other files that import it."""
    by_location = {os.path.abspath(file): file for file in files}
    importers_of: dict[Path, list[Path]] = {file: [] for file in files}
    for location, file in by_location.items() if len(files) > 1 else ():
        renamed = {
            name: by_location.get(str(at)) for name, at in companions(Path(location)).items()
        }
        names = sorted(imported_names(file))
        modules = (renamed.get(name) or _module(name, location, by_location) for name in names)
        for module in dict.fromkeys(modules):
            if module is not None and module != file:
                importers_of[module].append(file)
    return importers_of


def _module(name: str, importer: str, by_location: dict[str, Path]) -> Path | None:
    """Look beside the importer and then above it, where courses often keep what all share."""
    parts = name.split(".")
    if parts[0] in sys.stdlib_module_names:
        return None
    for folder in Path(importer).parents:
        stem = os.path.join(folder, *parts)
        for location in (stem + ".py", os.path.join(stem, "__init__.py")):
            if location in by_location:
                return by_location[location]
    return None
