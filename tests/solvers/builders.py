"""Short ways to write down the test problems."""

import pytest

from tdref import TERMINAL
from tdref.envs import FromDict


def certain(**states):
    """An MDP without chance, from state={action: (reward, next state)}."""
    return FromDict({s: {a: [(1, *move)] for a, move in row.items()} for s, row in states.items()})


def corridor(length, actions):
    """States 0, 1, ... with `actions(state, ahead)`; ahead of the last lies TERMINAL."""
    ahead = [*range(1, length), TERMINAL]
    return FromDict({state: actions(state, ahead[state]) for state in range(length)})


def close(value):
    """Within the promised relative error, however small the value."""
    return pytest.approx(float(value), rel=1e-9, abs=0)
