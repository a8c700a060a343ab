"""A seed gives the same numbers on every Python and under any PYTHONHASHSEED."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

FINGERPRINT = """
from hashlib import sha256
import tdref
from tests.core.learners import CONTROL, PREDICTION, make, snapshot

numbers = []
for env in tdref.envs.WindyGridworld(moves=8, stochastic=True), tdref.envs.RandomWalk():
    for kind in PREDICTION + CONTROL:
        policy = tdref.EpsilonGreedy(0.3 if kind in CONTROL else 1.0)
        learner = make(kind, lambda s: set(env.actions(s)), alpha=0.3, gamma=0.9, target=policy)
        numbers += tdref.train(learner, env, policy, steps=500, max_steps=40, seed=7)
        numbers += snapshot(learner, env.states())
print(sha256(repr(numbers).encode()).hexdigest()[:16])
"""


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_seed_gives_the_same_numbers_everywhere(hash_seed):
    # This pins sameness, not correctness. If it moves, users' seeded runs move: note that in the
    # changelog.
    assert python(FINGERPRINT, PYTHONHASHSEED=hash_seed) == "0b1cc81c28d78ab5"


def test_the_library_needs_only_the_standard_library():
    code = """
import sys
before = set(sys.modules)
from tdref import *
from tdref import envs, homework
print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert python(code) == "{'tdref'}"
