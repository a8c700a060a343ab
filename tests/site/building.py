"""Run MkDocs as a user does."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def build(project, output, **environment):
    """The command itself, since `python -m mkdocs` would put the folder on the import path."""
    mkdocs = shutil.which("mkdocs", path=sysconfig.get_path("scripts"))
    assert mkdocs, 'these tests need: pip install ".[docs]"'
    return subprocess.run(
        [mkdocs, "build", "--strict", "--site-dir", output],
        cwd=project,
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )
