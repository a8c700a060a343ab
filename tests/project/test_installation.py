"""An installed copy works away from the checkout, with no other package beside it."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RIGHT, WRONG = "q_learning.py", "sarsa_with_a_mistake.py"

pytestmark = pytest.mark.slow


def from_a_wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
    subprocess.run(build, check=True)
    return next(folder.glob("tdref-*.whl"))


def from_git(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy of the source is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_an_installed_copy(source, tmp_path):
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(tmp_path / "venv")
    python = builder.ensure_directories(tmp_path / "venv").env_exe

    def run(*words, status=0):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    run(python, "-m", "pip", "install", source(tmp_path))
    tdref = shutil.which("tdref", path=Path(python).parent)
    for name in RIGHT, WRONG:
        shutil.copy(ROOT / "docs" / "examples" / name, tmp_path)

    exact = "import tdref; print(tdref.solve(tdref.envs.CliffWalking(), gamma=1).start_value)"
    assert float(run(python, "-c", exact)) == -13
    typed = "import tdref, os; print(*os.listdir(tdref.__path__[0]))"
    assert "py.typed" in run(python, "-c", typed).split()
    race = json.loads(run(tdref, "race", "book-left", "--episodes", "1", "--format", "json"))
    assert round(race["optimal_steps"], 4) == 13.1667
    assert "[plot]" in run(tdref, "figure", "driving-home", "--out", "figure.png", status=2)

    run(tdref, "check", RIGHT)
    assert "next-action-resampled" in run(tdref, "check", WRONG, status=1)
    run(python, "-m", "pip", "install", "pytest")
    assert "1 passed" in run(python, "-m", "pytest", "--homework", RIGHT)
    assert "next-action-resampled" in run(python, "-m", "pytest", "--homework", WRONG, status=1)
