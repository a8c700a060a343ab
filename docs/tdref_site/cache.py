"""Results kept on disk for as long as the library's source stays the same."""

import functools
import hashlib
import pickle
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import tdref

T = TypeVar("T")

DOCS = Path(__file__).resolve().parents[1]
CHECKOUT = DOCS.parent
CACHE = CHECKOUT / ".cache" / "site"


def library_files() -> dict[str, Path]:
    """The files of the tdref that Python imports, under the names they have in a wheel."""
    package = Path(tdref.__file__).parent
    modules = {path.relative_to(package.parent).as_posix(): path for path in package.rglob("*.py")}
    tracks = {f"tdref/tracks/{path.name}": path for path in (CHECKOUT / "tracks").glob("*.txt")}
    return dict(sorted((modules | tracks).items()))


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()[:16]


@functools.cache
def library_digest() -> str:
    """Read once, since `mkdocs serve` keeps running the library that it first imported."""
    return digest(library_files().values())


def remembered(key: object, compute: Callable[[], T]) -> T:
    """What `compute()` gave under this key and this library; it is called only the first time."""
    folder = CACHE / library_digest()
    path = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    if path.exists():
        stored: T = pickle.loads(path.read_bytes())
        return stored
    result = compute()
    if not folder.exists():
        shutil.rmtree(CACHE, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(result))
    unfinished.replace(path)
    return result
