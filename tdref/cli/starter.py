"""`tdref starter`: write a homework file to fill in."""

from argparse import ArgumentParser, Namespace
from keyword import iskeyword
from pathlib import Path

from tdref.homework.algorithms import ALGORITHMS
from tdref.homework.classroom.starter import starter
from tdref.homework.results import Expectation
from tdref.terminal.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "algorithms",
        nargs="+",
        metavar="ALGORITHM[=NAME]",
        help=f"any of {', '.join(ALGORITHMS)}; NAME names the function",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("homework.py"),
        metavar="FILE",
        help="a .py file that does not exist yet (default: homework.py)",
    )


def run(arguments: Namespace) -> int:
    """Write the file, unless there is one."""
    wanted = list(dict.fromkeys(map(Expectation.parse, arguments.algorithms)))
    names = [expectation.entry or expectation.algorithm for expectation in wanted]
    for name in names:
        if not name.isidentifier() or iskeyword(name):
            raise ValueError(f"{name!r} cannot be the name of a function")
        if names.count(name) > 1:
            raise ValueError(f"two functions would be named {name}")
    path: Path = arguments.out
    if path.suffix != ".py":
        raise ValueError(f"--out must end in .py, and {path} does not")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter(wanted))
    except FileExistsError:
        raise ValueError(f"{path} exists already; name a new file with --out") from None
    quoted = f'"{path}"' if " " in str(path) else path
    print(printable(f"Wrote {path}. Fill it in, then run: tdref check {quoted}"))
    return 0
