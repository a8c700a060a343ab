"""Run a page's Python while the site is built, and put the results into the page.

A `python live` fence is shown with its output, and the reader can edit and run it. A `python
hidden` fence only prepares values. `{{ expression }}` is replaced by its value.
"""

import contextlib
import io
import re
import textwrap
from typing import Any

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from tdref_site import helpers
from tdref_site.cache import CHECKOUT, DOCS, digest, remembered
from tdref_site.controls import live_bar
from tdref_site.numbers import number

PIECE = re.compile(
    r"^(?P<indent>[ ]*)(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<code>.*?)^(?P=indent)(?P=fence)$"
    r"|\{\{ (?P<expression>[^\n]+?)(?::(?P<format>\+?,?\.\d[f%]|,))? \}\}"
    r"|^(?P<section>\#\#) ",
    re.MULTILINE | re.DOTALL,
)
LIVE, HIDDEN = "python live", "python hidden"
TOOLING = digest(sorted(DOCS.glob("tdref_site/*.py")))


def is_block(piece: re.Match[str]) -> bool:
    return piece["info"] in (LIVE, HIDDEN)


def run_block(piece: re.Match[str], names: dict[str, Any]) -> str:
    """Run a fence, leave its variables in `names`, and return the Markdown that replaces it."""
    code = textwrap.dedent(piece["code"])
    if piece["info"] == HIDDEN:
        exec(code, names)
        return ""
    # A live example starts from nothing, as it will in the browser.
    own_names: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, own_names)
    names.update(own_names)
    shown = f"```{{.python .live}}\n{code}```\n\n```{{.text .output}}\n{output.getvalue()}```"
    return textwrap.indent(shown, piece["indent"])


def evaluate(piece: re.Match[str], names: dict[str, Any]) -> str:
    value = eval(piece["expression"], names)
    return value if isinstance(value, str) else number(value, piece["format"])


def compute(pieces: list[re.Match[str]]) -> list[str]:
    """The replacement for each piece. In each `##` section the fences run first."""
    sections: list[list[re.Match[str]]] = [[]]
    for piece in pieces:
        if piece["section"]:
            sections.append([])
        sections[-1].append(piece)
    names = {name: getattr(helpers, name) for name in helpers.__all__}
    results = {piece: piece[0] for piece in pieces}
    for section in sections:
        for piece in sorted(section, key=is_block, reverse=True):
            try:
                if is_block(piece):
                    results[piece] = run_block(piece, names)
                elif piece["expression"]:
                    results[piece] = evaluate(piece, names)
            except Exception as error:
                raise ValueError(f"{error!r} in\n{piece[0]}") from error
    return list(results.values())


class Computed(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        pieces = list(PIECE.finditer(text))
        if not any(is_block(piece) or piece["expression"] for piece in pieces):
            return lines
        theorems = digest(sorted(CHECKOUT.glob("tests/theorems/*.py")))
        key = (TOOLING, theorems, live_bar(), [piece[0] for piece in pieces])
        results = iter(remembered(key, lambda: compute(pieces)))
        return PIECE.sub(lambda piece: self.place(piece, next(results)), text).split("\n")

    def place(self, piece: re.Match[str], result: str) -> str:
        if piece["info"] == LIVE:
            return f"{result}\n\n{piece['indent']}{self.md.htmlStash.store(live_bar())}"
        if not piece["expression"]:
            return result
        if result.startswith("<"):
            return self.md.htmlStash.store(result)
        line = piece.string[: piece.start()].rpartition("\n")[2]
        return result.replace("\n", "\n" + " " * (len(line) - len(line.lstrip())))


class ComputedExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # After whitespace is normalised (30), and before fences are highlighted (25).
        md.preprocessors.register(Computed(md), "tdref-computed", 28)
