"""Submissions to test with, and short ways to lay them out and check them."""

import json
from pathlib import Path

from tdref.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
RIGHT = (EXAMPLES / "q_learning.py").read_text(encoding="utf-8")
WRONG = (EXAMPLES / "sarsa_with_a_mistake.py").read_text(encoding="utf-8")
WARNED = RIGHT.replace("reward if terminated else ", "")
UNCHECKABLE = "import a_module_that_nobody_has as lib\n" + RIGHT.replace("max(Q[", "lib.max(Q[")


def write(folder, files):
    """Make {relative path: text}; a path that ends in / is an empty folder."""
    for name, text in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_text(text, encoding="utf-8")
    return folder


def tdref(capsys, *words):
    """Run the command; give its status, standard output and standard error."""
    status = main([str(word) for word in words])
    return status, *capsys.readouterr()


def check(capsys, *words):
    """Run `tdref check`; give its status and its results."""
    status, out, _ = tdref(capsys, "check", *words, "--format", "json")
    return status, json.loads(out)["results"]
