"""Every shipped environment keeps the contract, and each way to break it is named."""

import pickle
import random

import pytest

from tdref import TERMINAL, Environment, envs
from tdref.envs import FromDict, check_environment

SHIPPED = [
    envs.RandomWalk(),
    envs.RandomWalk(4),
    envs.WindyGridworld(),
    envs.WindyGridworld(9, stochastic=True),
    envs.CliffWalking(),
    envs.MaximizationBias(),
    envs.InfiniteVariance(),
    envs.CarRental(capacity=3),
    envs.Racetrack("S..\nWW.\nF..\n"),
    FromDict({"A": {"go": [(0.5, 1, "A"), (0.5, 0, TERMINAL)]}}),
]


def name(env):
    return type(env).__name__


@pytest.mark.parametrize("env", SHIPPED, ids=name)
def test_shipped_environments_keep_the_contract(env):
    check_environment(pickle.loads(pickle.dumps(env)), steps=200)


@pytest.mark.parametrize("env", SHIPPED, ids=name)
def test_one_docstring_layout(env):
    lines = [line.strip().partition(":")[0] for line in type(env).__doc__.splitlines()]
    headings = ["States", "Actions", "Rewards", "Ends"]
    assert [line for line in lines if line in headings] == headings


@pytest.mark.parametrize("env", [e for e in SHIPPED if name(e) != "Racetrack"], ids=name)
def test_unknown_states_and_actions_are_refused(env):
    with pytest.raises(ValueError, match="'nowhere' is not"):
        env.outcomes("nowhere", 0)
    with pytest.raises(ValueError, match="unknown action 'fly'"):
        env.outcomes(env.states()[0], "fly")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: envs.RandomWalk(0), "size must be"),
        (lambda: envs.RandomWalk(left_reward=float("nan")), "left_reward must be"),
        (lambda: envs.WindyGridworld(5), "4, 8 or 9, not 5"),
        (lambda: envs.MaximizationBias(sd=-1), "sd must not be negative"),
        (lambda: envs.InfiniteVariance(2), "loop must be in"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


class Coin(Environment):
    def starts(self):
        return [(1, "toss")]

    def actions(self, state):
        return ["go"]

    def outcomes(self, state, action):
        return [(0.5, 1, "toss"), (0.5, 0, TERMINAL)]


def simulating(step, start="toss"):
    return {"simulator": lambda self, rng: (lambda: start, lambda state, action: step())}


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"starts": lambda self: ["toss"]}, r"must list \(probability, state\)"),
        ({"starts": lambda self: [(0.5, "toss")]}, "start states add up to 0.5"),
        ({"starts": lambda self: [(1, TERMINAL)]}, "cannot start in TERMINAL"),
        ({"starts": lambda self: [(1, [0])]}, "hashable"),
        ({"actions": lambda self, s: []}, "no actions"),
        ({"actions": lambda self, s: [random.random()]}, "changes from call to call"),
        ({"outcomes": lambda self, s, a: [(1, random.random(), s)]}, "draw nothing"),
        ({"outcomes": lambda self, s, a: [(0.9, 0, s)]}, "add up to 0.9"),
        ({"outcomes": lambda self, s, a: (1, 0, s)}, "needs a list"),
        ({"states": lambda self: []}, "'toss' can be reached"),
        ({"states": lambda self: ["toss", "toss"]}, "each state once"),
        ({"states": lambda self: ["toss", TERMINAL]}, "not TERMINAL"),
        (simulating(None, start="edge"), "started in 'edge'"),
        (simulating(lambda: (0, "edge", False)), "to 'edge'"),
        (simulating(lambda: (0, TERMINAL, False)), "not over"),
        (simulating(lambda: (None, TERMINAL, True)), "simulated reward"),
        (simulating(lambda: (random.random(), TERMINAL, True)), "from one seed differ"),
    ],
)
def test_each_broken_promise_is_named(methods, message):
    check_environment(Coin(), steps=20)
    with pytest.raises(ValueError, match=message):
        check_environment(type("Broken", (Coin,), methods)(), steps=20)
