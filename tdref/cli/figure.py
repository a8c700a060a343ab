"""`tdref figure`: reproduce a figure, as a summary, JSON, a picture or a table."""

import csv
import io
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from time import monotonic
from typing import Any

from tdref import plots
from tdref.cli.progress import Progress
from tdref.experiments import FIGURES, Figure, reproduce
from tdref.experiments.registry import find
from tdref.extras import require
from tdref.files import OutputFile
from tdref.terminal.figure_summary import summarize
from tdref.terminal.text import printable

SETTINGS = ("runs", "episodes", "steps", "alpha", "track", "seed")

_COLUMNS = "series,x,y,se"
_SIGNATURE = re.compile(rf"{_COLUMNS}\r?\n|.*{plots.MARK}".encode(), re.DOTALL)


def add_arguments(parser: ArgumentParser) -> None:
    """Describe the command's options."""
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="the figure; leave it out to list them")
    add("--runs", type=int, metavar="N", help="independent runs to average")
    add("--episodes", type=int, metavar="N", help="episodes in each run")
    add("--steps", type=int, metavar="N", help="time steps in each run of windy")
    add("--alpha", type=float, help="the step size, in a figure that has just one")
    add("--track", help="the file or the shipped track that racetrack uses")
    add("--seed", type=int, metavar="N", help="decides every random draw (default: 0)")
    add("--jobs", type=int, metavar="N", help="the most processes to use (default: one per core)")
    add("--out", type=Path, metavar="FILE", help="also write a .png, .svg or .csv file")
    add("--format", choices=("text", "json"), default="text", help="what to print (default: text)")


def run(arguments: Namespace) -> int:
    """Compute the figure, print it, and write it where `--out` says."""
    given = {name: value for name in SETTINGS if (value := getattr(arguments, name)) is not None}
    if arguments.name is None:
        if given or arguments.out:
            raise ValueError("name a figure; `tdref figure` lists them")
        print(_list_as_json() if arguments.format == "json" else _list_as_text())
        return 0

    settings = _applicable(given, arguments.name)
    output = _output_file(arguments.out) if arguments.out else None
    start = monotonic()
    with Progress(f"{arguments.name}: runs") as progress:
        figure = reproduce(
            arguments.name,
            jobs=arguments.jobs,
            progress=lambda done, total: progress(
                done, total, str(timedelta(seconds=int(monotonic() - start)))
            ),
            **settings,
        )
    try:
        if output:
            output.write(_contents(figure, output.path.suffix.lower()[1:]))
    finally:  # If the disk has filled up meanwhile, the numbers are still shown.
        if arguments.format == "json":
            print(json.dumps({"name": arguments.name, **figure.as_dict()}, allow_nan=False))
        else:
            print("\n".join(map(printable, summarize(figure))))
    if arguments.out and arguments.format == "text":
        print(f"\nWrote {printable(str(arguments.out))}")
    return 0


def _applicable(given: dict[str, Any], name: str) -> dict[str, Any]:
    """Options that a figure lacks get a note, so that one loop can make every figure."""
    taken = find(name).defaults
    if unused := [f"--{setting}" for setting in given if setting not in taken]:
        options = ", ".join(f"--{setting}" for setting in taken)
        print(f"tdref: {name} ignores {', '.join(unused)}; it takes {options}", file=sys.stderr)
    return {setting: value for setting, value in given.items() if setting in taken}


def _output_file(path: Path) -> OutputFile:
    """Meet any trouble with the file now, and not after an hour's work."""
    if path.suffix.lower() not in (".png", ".svg", ".csv"):
        raise ValueError(f"cannot write {path}: --out must end in .png, .svg or .csv")
    if path.suffix.lower() != ".csv":
        require("matplotlib", extra="plot")
    file = OutputFile(path, "a figure", _SIGNATURE)
    file.check()
    return file


def _contents(figure: Figure, form: str) -> bytes:
    if form != "csv":
        return plots.render(plots.draw(figure), form)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS.split(","))
    for label, series in figure.series.items():
        errors: Sequence[object] = series.se or [""] * len(series.x)
        table.writerows([label, *point] for point in zip(series.x, series.y, errors, strict=True))
    return text.getvalue().encode()


def _list_as_text() -> str:
    width = max(map(len, FIGURES))
    return "\n".join(
        f"{name:<{width}} {experiment.source:<13} {experiment.subject}"
        for name, experiment in FIGURES.items()
    )


def _list_as_json() -> str:
    entries = [
        {"name": name, "source": each.source, "subject": each.subject, "defaults": each.defaults}
        for name, each in FIGURES.items()
    ]
    return json.dumps({"figures": entries})
