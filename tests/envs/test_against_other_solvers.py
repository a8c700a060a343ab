"""Our values against SciPy's linear solver and bettermdptools' planner."""

from random import Random

import gymnasium
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from tdref import TERMINAL, EpsilonGreedy, Uniform, envs, evaluate, solve

TRACK = "SS....\n......\nWWW...\nWWW...\nF.....\n"


def scipy_values(env, policy, gamma):
    """Solve (I − γP) v = r."""
    index = {state: i for i, state in enumerate(env.states())}
    entries, rewards = [(1.0, i, i) for i in index.values()], np.zeros(len(index))
    for state, i in index.items():
        for action, share in policy.distribution(state, env.actions(state)).items():
            for p, reward, next_state in env.outcomes(state, action):
                rewards[i] += float(share) * float(p) * float(reward)
                if next_state is not TERMINAL:
                    entries.append((-gamma * float(share) * float(p), i, index[next_state]))
    data, rows, columns = zip(*entries, strict=True)
    return dict(
        zip(index, spsolve(sparse.csc_array((data, (rows, columns))), rewards), strict=True)
    )


def random_mdp(size=50):
    rng = Random(0)

    def outcomes():
        weights = [rng.random() for _ in range(6)]
        targets = [TERMINAL, *rng.sample(range(size), 5)]
        return [
            (w / sum(weights), rng.gauss(0, 1), t) for w, t in zip(weights, targets, strict=True)
        ]

    return envs.FromDict({s: {a: outcomes() for a in range(3)} for s in range(size)})


@pytest.mark.parametrize(
    ("make", "gamma"),
    [
        (envs.CliffWalking, 1),
        (lambda: envs.WindyGridworld(9, stochastic=True), 1),
        (lambda: envs.Racetrack(TRACK), 1),
        (lambda: envs.CarRental(capacity=5), 0.9),
        (lambda: envs.from_gymnasium(gymnasium.make("Taxi-v4", is_rainy=True)), 0.99),
        (random_mdp, 1),
    ],
    ids=["cliff", "windy", "racetrack", "car-rental", "taxi", "random"],
)
def test_against_scipy(make, gamma):
    env = make()
    uniform = evaluate(env, Uniform(), gamma=gamma)
    assert uniform.v == pytest.approx(scipy_values(env, Uniform(), gamma), rel=1e-9)
    for epsilon in 0, 0.1:
        # A policy that is ε-greedy on its own values is the best ε-greedy policy.
        best = solve(env, gamma=gamma, epsilon=epsilon)
        theirs = scipy_values(env, EpsilonGreedy(float(epsilon)).on(best.q), gamma)
        assert best.v == pytest.approx(theirs, rel=1e-9)


@pytest.mark.peers
@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("FrozenLake-v1"),
        lambda: gymnasium.make("CliffWalking-v1", is_slippery=True),
        lambda: envs.to_gymnasium(envs.WindyGridworld(8, stochastic=True)),
        lambda: envs.to_gymnasium(envs.Racetrack(TRACK)),
        lambda: envs.to_gymnasium(random_mdp()),
    ],
    ids=["frozen-lake", "slippery-cliff", "windy", "racetrack", "random"],
)
def test_against_bettermdptools(make, gamma):
    from bettermdptools.algorithms.planner import Planner

    gym_env = make()
    planner = Planner(gym_env.unwrapped.P)
    theirs, _, _ = planner.value_iteration(gamma, n_iters=5000, theta=1e-13, dtype=np.float64)
    ours = solve(envs.from_gymnasium(gym_env), gamma=gamma)
    assert list(ours.v.values()) == pytest.approx(list(theirs), rel=1e-9)
