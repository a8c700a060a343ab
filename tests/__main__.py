"""`python -m tests [PYTEST OPTIONS]`: set up a virtual environment, and run the tests in it."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    folder = ROOT / f".venv-{sys.version_info.major}.{sys.version_info.minor}"
    builder = venv.EnvBuilder(with_pip=True, symlinks=sys.platform != "win32")
    if not (folder / "pyvenv.cfg").exists():
        builder.create(folder)
    python = builder.ensure_directories(folder).env_exe
    print(f"Installing tdref and its test tools in {folder.name}", flush=True)
    for command in (
        ["pip", "install", "-q", "-e", ".[dev]"],
        ["compileall", "-q", "tdref"],  # the tests start many processes that import it
        ["pytest", "-n", "auto", *sys.argv[1:]],
    ):
        if status := subprocess.call([python, "-m", *command], cwd=ROOT):
            sys.exit(status)
