"""The manual's examples run, and its table of tracks is true."""

import re
from pathlib import Path

import pytest

from tdref.envs import Racetrack
from tdref.envs.racetrack_grid import shipped_tracks
from tdref.racing import optimal_steps
from tests.racing.helper import report

MANUAL = (Path(__file__).parents[2] / "docs/manual/racetrack.md").read_text(encoding="utf-8")


def test_a_table_exported_as_the_manual_shows_is_scored(capsys, folder):
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, {})
    assert report(capsys, "lane.txt", "--load", "my-table.json")["greedy_steps"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_tracks())
def test_the_listed_sizes_and_optima(name):
    env = Racetrack.load(name)
    size = f"{env.track.height} × {env.track.width}"
    assert f"| `{name}` | {size} | {optimal_steps(env):.4f} |" in MANUAL
