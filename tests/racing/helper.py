"""Small tracks, and ways to run the command on them."""

import json

from tdref.cli.main import main

BEND = """\
WW....F
W.....F
W...WWW
W...WWW
WSSSWWW
"""

# One start, and one way to go: two steps at best, the second at speed 2.
LANE = "S..F\n"


def race(capsys, *words):
    """Run `tdref race`; give its status, output and error output."""
    status = main(["race", *map(str, words)])
    return status, *capsys.readouterr()


def report(capsys, *words):
    """The JSON report of a `tdref race` that must succeed."""
    status, out, err = race(capsys, *words, "--format", "json")
    assert status == 0, err
    return json.loads(out)


def refusal(capsys, *words):
    """The one line with which `tdref race` must refuse."""
    status, out, err = race(capsys, *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    return err


def exported(q=(), **changes):
    """A table for LANE, as a student would export it."""
    data = {"format": "tdref-race", "version": 1, "rules": "lecture", "track": LANE.split()}
    return data | {"initial": -30, "q": list(q)} | changes
