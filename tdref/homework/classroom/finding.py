"""Sort the files under some paths into students' hand-ins."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tdref.homework.algorithms import ALGORITHMS
from tdref.homework.downloads import read_name
from tdref.homework.loading.source import imported_names

_CODE = (".py", ".ipynb")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".rar", ".7z")
_RENAMED = re.compile(r"\.(py|ipynb)[-\d ()]*(\.txt|\.json)?$", re.IGNORECASE)
_JUNK_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_JUNK_FILES = ("conftest.py", "setup.py", "Thumbs.db", "desktop.ini")
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_TEST_FRAMEWORKS = ("pytest", "unittest")


@dataclass
class HandIn:
    """One student's work: a file or a folder. `wrapped` files may hold code that cannot be read."""

    student: str
    path: Path
    code: list[Path] = field(default_factory=list)
    wrapped: list[Path] = field(default_factory=list)

    @property
    def repeated_name(self) -> str | None:
        """A file name that several subfolders hold, as if each were another student's."""
        names = Counter(file.name for file in self.code if not file.name.startswith("_"))
        return next((name for name, count in names.items() if count > 1), None)


@dataclass
class Found:
    """The hand-ins, and the reason for each path that might have been one and is not."""

    hand_ins: list[HandIn] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)


def find(paths: Sequence[Path], *, folder_is_one_student: bool = False) -> Found:
    """Find hand-ins. In a folder, each file and each subfolder is a student's."""
    found = Found()
    files = []
    for path in {os.path.abspath(path): path for path in paths}.values():
        if not path.exists():
            raise ValueError(f"there is no file or folder {path}")
        if not path.is_dir():
            files.append(path)
        elif folder_is_one_student:
            found.hand_ins.append(_folder(path))
        else:
            _add_class(path, found)
    _add_files(files, found)
    _drop_repeats(found)
    _tell_apart(found.hand_ins)
    return found


def is_code(path: Path) -> bool:
    """Whether this is a Python file or a notebook."""
    return path.suffix.lower() in _CODE and path.is_file()


def is_named_like_a_test(path: Path) -> bool:
    """Whether pytest would collect this file unasked."""
    return path.match("test_*.py") or path.match("*_test.py")


def _is_test(file: Path) -> bool:
    """The name alone could be any student's."""
    return is_named_like_a_test(file) and not imported_names(file).isdisjoint(_TEST_FRAMEWORKS)


def _add_class(folder: Path, found: Found) -> None:
    entries = _entries(folder)
    downloads = _downloads(entries)
    found.hand_ins += downloads.values()
    entries = [entry for entry in entries if not (downloads and read_name(entry))]
    files = [entry for entry in entries if not entry.is_dir()]
    subfolders = [_folder(entry) for entry in entries if entry.is_dir()]
    alone = len(subfolders) == 1 and not downloads and not any(map(is_code, files))
    if alone and _wraps_a_class(subfolders[0]):
        _add_class(subfolders[0].path, found)
    elif any(subfolder.code or subfolder.wrapped for subfolder in subfolders):
        found.hand_ins += subfolders
    else:
        found.left_out |= {subfolder.path: "holds no code" for subfolder in subfolders}
    found.left_out |= dict.fromkeys(filter(_is_test, files), "is a file of tests")
    _add_files([file for file in files if file not in found.left_out], found)


def _downloads(entries: list[Path]) -> dict[str, HandIn]:
    """Gather each student's files, where their names are those of a course platform."""
    named = {entry: name for entry in entries if (name := read_name(entry))}
    people, numbers, students = (
        {getattr(name, part) for name in named.values()} for part in ("person", "number", "student")
    )
    if len(people) < 2 or len(numbers) < len(students):
        return {}  # hw_2026_1_ann.py and hw_2026_2_bo.py only look like one student's
    hand_ins: dict[str, HandIn] = {}
    for entry, name in named.items():
        hand_in = hand_ins.setdefault(name.student, HandIn(name.student, entry))
        if entry.is_dir():
            hand_in.code += (inside := _folder(entry)).code
            hand_in.wrapped += inside.wrapped
        else:
            hand_in.code += filter(is_code, [entry])
            hand_in.wrapped += filter(_is_wrapped, [entry])
    return hand_ins


def _wraps_a_class(folder: HandIn) -> bool:
    """Unpacking a download often leaves one folder around the students' work."""
    if folder.code and _downloads(_entries(folder.path)):
        return True
    tops = {file.relative_to(folder.path).parts[0] for file in folder.code}
    return len(tops) > 1 and all(file.parent != folder.path for file in folder.code)


def _add_files(files: Iterable[Path], found: Found) -> None:
    by_algorithm: dict[Path, HandIn] = {}
    for file in files:
        if _is_wrapped(file):
            found.hand_ins.append(HandIn(file.stem, file, wrapped=[file]))
        elif not is_code(file):
            found.left_out[file] = "is not a .py file or a notebook"
        elif not _is_named_after_an_algorithm(file):
            found.hand_ins.append(HandIn(file.stem, file, [file]))
        elif file.parent in by_algorithm:
            # sarsa.py beside q_learning.py is one student's work, not two students'.
            hand_in = by_algorithm[file.parent]
            hand_in.student, hand_in.path = file.parent.resolve().name, file.parent
            hand_in.code.append(file)
        else:
            by_algorithm[file.parent] = HandIn(file.stem, file, [file])
            found.hand_ins.append(by_algorithm[file.parent])


def _folder(folder: Path) -> HandIn:
    hand_in = HandIn(Path(os.path.abspath(folder)).name, folder)
    waiting = [folder]
    while waiting:
        try:
            entries = _entries(waiting[-1])
        except OSError:
            hand_in.wrapped.append(waiting.pop())
            continue
        waiting.pop()
        # A link could lead in a circle, or into another student's folder.
        waiting += [entry for entry in entries if entry.is_dir() and not entry.is_symlink()]
        hand_in.code += filter(is_code, entries)
        hand_in.wrapped += filter(_is_wrapped, entries)
    hand_in.code = sorted([file for file in hand_in.code if not _is_test(file)] or hand_in.code)
    return hand_in


def _entries(folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.iterdir()) if not _is_junk(entry)]


def _is_junk(path: Path) -> bool:
    if path.name.startswith(".") or path.name in (*_JUNK_FOLDERS, *_JUNK_FILES):
        return True
    if path.suffix.lower() in _ARCHIVES and os.path.isdir(path.with_suffix("")):
        return True  # it has been unpacked
    return any(os.path.exists(path / mark) for mark in _MARKS_OF_AN_ENVIRONMENT)


def _is_wrapped(path: Path) -> bool:
    """An archive, or code that a browser or an editor has renamed, as in hw.ipynb.json."""
    if is_code(path) or not path.is_file():
        return False
    if not path.suffix:  # as Colab's notebooks often are
        with suppress(OSError), path.open("rb") as file:
            return file.read(1) == b"{"
    return path.suffix.lower() in _ARCHIVES or bool(_RENAMED.search(path.name))


def _is_named_after_an_algorithm(file: Path) -> bool:
    return _letters(file.stem) in map(_letters, ALGORITHMS)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _drop_repeats(found: Found) -> None:
    """A file may have been named once by itself and once through its folder."""
    seen: set[str] = set()
    kept = []
    for hand_in in found.hand_ins:
        names = {os.path.abspath(path) for path in hand_in.code or [hand_in.path]}
        if not names <= seen:
            kept.append(hand_in)
        seen |= names
    found.hand_ins = kept


def _tell_apart(hand_ins: list[HandIn]) -> None:
    """ann/hw.py and bo/hw.py are not both the student `hw`."""
    counts = Counter(hand_in.student for hand_in in hand_ins)
    for hand_in in hand_ins:
        if counts[hand_in.student] > 1:
            hand_in.student = hand_in.path.as_posix()
