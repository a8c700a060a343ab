"""A `.py` file or a notebook as a list of top-level statements."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent
from typing import Any

from tdref.homework.loading.additions import append_cell

MAX_FILE_BYTES = 200_000_000
MAX_CODE_CHARACTERS = 1_000_000

_TIMED = re.compile(r"^([ \t]*)%time[ \t]+(?=\S)", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:[\w, ]+=[ \t]*)?(?:%{1,2}[A-Za-z]|!(?!=))(?:.*\\\n)*.*"
    r"|(?:pip3?|conda|cd|ls|pwd)(?:[ \t]+[\w./-].*)?|\?{1,2}[\w.]+|[\w.]+\?{1,2})[ \t]*$",
    re.MULTILINE,
)
# Any other cell magic, a course's own included, is taken to wrap Python.
_OTHER_LANGUAGE = re.compile(
    r"\s*%%(bash|sh|shell|cmd|script|html|javascript|js|latex|markdown|svg|perl|ruby|sql|r)\b", re.I
)


class Unreadable(Exception):
    """The file is not Python or a notebook at all."""


@dataclass
class BrokenCell:
    """A cell, or a whole `.py` file, that does not parse."""

    text: str
    first_line: int
    line: int
    reason: str

    def definitions(self) -> dict[str, int]:
        """Give the functions and classes that it sets out to define, with their lines."""
        found = re.finditer(r"^(?:def|class)[ \t]+(\w+)", self.text, re.MULTILINE)
        return {one[1]: self.first_line + self.text.count("\n", 0, one.start()) for one in found}


@dataclass(eq=False)
class Source:
    """Parsed code. In a notebook, line numbers run on from one code cell to the next."""

    path: Path
    lines: list[str] = field(default_factory=list)
    statements: list[ast.stmt] = field(default_factory=list)
    broken: list[BrokenCell] = field(default_factory=list)
    cell_starts: dict[int, int] = field(default_factory=dict)

    def place(self, line: int) -> str:
        """Say where a line is, as its author would look for it."""
        start = max((first for first in self.cell_starts if first <= line), default=None)
        if start is None:
            return f"{self.path.name}, line {line}"
        return f"{self.path.name}, cell {self.cell_starts[start]}, line {line - start + 1}"

    def quote(self, line: int) -> str:
        """Give a line's place and text."""
        text = self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""
        return f"{self.place(line)}: {text[:160]}"

    def add(self, text: str) -> None:
        """Parse one more cell."""
        text = re.sub(r"\r\n?", "\n", text)
        offset = len(self.lines)
        self.lines += text.split("\n")
        try:
            tree = _parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = offset + (getattr(error, "lineno", None) or 1)
            reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            self.broken.append(BrokenCell(text, offset + 1, line, reason))
        else:
            append_cell(self.statements, ast.increment_lineno(tree, offset).body, text)


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except SyntaxError:
            plain = _MAGIC.sub(_blank_out, _TIMED.sub(r"\1", dedent(text)))
            return ast.parse(plain)


def _blank_out(magic: re.Match[str]) -> str:
    return (magic[1] + "pass" if magic[1] else "") + "\n" * magic[0].count("\n")


def read_source(path: Path) -> Source:
    """Read a file without running any of it."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
    if "\0" in text:
        raise Unreadable("it is not UTF-8 text; save it again as UTF-8")
    is_notebook = path.suffix.lower() == ".ipynb" or re.match(r'\s*\{\s*"cells"\s*:', text)
    cells = _code_cells(text) if is_notebook else {0: text}
    if sum(map(len, cells.values())) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"it holds more than {MAX_CODE_CHARACTERS:,} characters of code")
    source = Source(path)
    for number, cell in cells.items():
        if is_notebook:
            source.cell_starts[len(source.lines) + 1] = number
        source.add(cell)
    return source


def _code_cells(text: str) -> dict[int, str]:
    """Give the Python cells, each under its position among all the cells."""
    try:
        notebook: Any = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        code = {
            number: "".join(cell.get("source") or cell.get("input") or "")
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not a notebook: its JSON breaks at line {error.lineno}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is not a notebook: it holds no list of cells") from error
    return {number: cell for number, cell in code.items() if not _OTHER_LANGUAGE.match(cell)}


def imported_by(node: ast.AST) -> list[str]:
    """Give the dotted names that a node imports, or may: `from a import b` gives a and a.b."""
    match node:
        case ast.Import(names=aliases):
            return [alias.name for alias in aliases]
        case ast.ImportFrom(module=None, names=aliases):
            return [alias.name for alias in aliases if alias.name != "*"]
        case ast.ImportFrom(module=str(module), names=aliases):
            return [module, *(f"{module}.{one.name}" for one in aliases if one.name != "*")]
        case ast.Call(
            func=ast.Name(id="__import__" | "import_module") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(name)), *_],
        ):
            return [name]
    return []


def imported_names(path: str | Path) -> set[str]:
    """Give the dotted names that a file imports; none if it cannot be read."""
    try:
        tree = ast.Module(read_source(Path(path)).statements, [])
    except Unreadable:
        return set()
    return {name for node in ast.walk(tree) for name in imported_by(node)}
