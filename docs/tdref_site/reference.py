"""Reference pages, made from the catalogue of mistakes and from the argument parsers."""

import os
import subprocess
import sys
from collections.abc import Iterable

from tdref.homework.algorithms import ALGORITHMS, TITLES
from tdref.homework.catalogue import MISTAKES, WARNINGS, Mistake
from tdref_site.cache import DOCS


def page_title(page: str) -> str:
    return (DOCS / page).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def catalogue(entries: Iterable[Mistake]) -> str:
    """A heading for each id, which is also its anchor."""
    parts = []
    for entry in entries:
        titles = ", ".join(TITLES[algorithm] for algorithm in entry.algorithms)
        where = "any algorithm" if set(entry.algorithms) == set(ALGORITHMS) else titles
        parts += [
            f"### `{entry.id}` {{#{entry.id}}}",
            f"**{entry.summary}** {entry.explanation}",
            f"Can occur in {where}. Read: [{page_title(entry.page)}](../{entry.page}).\n"
            "{: .caption }",
        ]
    return "\n\n".join(parts)


def checker_finds(page: str) -> str:
    """A folded list of the ids whose reports send a student to this page of the notes."""
    items = [
        f"    - [`{entry.id}`](../manual/mistakes.md#{entry.id}): "
        f"{entry.summary} {entry.explanation}"
        for entry in [*MISTAKES.values(), *WARNINGS.values()]
        if entry.page == f"notes/{page}.md"
    ]
    return "\n".join(['??? bug "Sent here by the homework checker?"', "", *items]) if items else ""


def command(name: str) -> str:
    """What `tdref NAME --help` prints."""
    result = subprocess.run(
        [sys.executable, "-m", "tdref", name, "--help"],
        env=os.environ | {"COLUMNS": "96", "NO_COLOR": "1"},
        capture_output=True,
        check=True,
        encoding="utf-8",
    )
    return f"```text\n{result.stdout}```"
