"""Pick the subcommand, and turn its errors into one line."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Collection, Sequence
from importlib import import_module

from tdref.extras import MissingExtra
from tdref.terminal.text import printable

COMMANDS = {
    "check": "check homework against the book's algorithms",
    "starter": "write a homework file to fill in",
    "race": "learn a racetrack, and compare the result with the optimum",
    "figure": "reproduce a figure of the book",
}

WRONG_CALL = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def build_parser(commands: Collection[str] = COMMANDS) -> ArgumentParser:
    """Make the parser, loading only `commands`, so that each starts without the others' imports."""
    parser = ArgumentParser(
        prog="tdref", description="Temporal-difference learning as in Sutton & Barto's chapter 6."
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in commands:
            command = import_module(f"tdref.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line; return the exit status."""
    words = sys.argv[1:] if argv is None else list(argv)
    for stream in "stdout", "stderr":
        if getattr(sys, stream) is None:  # closed by the caller, or absent under pythonw
            setattr(sys, stream, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows would otherwise be in a code page with no α or γ.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = build_parser(words[:1]).parse_args(words or ["--help"])
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output once more at exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (ValueError, OSError, MissingExtra) as error:
        print(f"tdref: {printable(str(error))}", file=sys.stderr)
        return WRONG_CALL
    except KeyboardInterrupt:
        print("tdref: interrupted", file=sys.stderr)
        return INTERRUPTED
    return status
