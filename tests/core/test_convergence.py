"""With decaying step sizes each learner reaches the solution that theory promises, and no other.

A learner has reached a solution if the mean of its independent runs is within 3 standard errors
of it, and has missed one that is more than 10 away; both are root mean squares over the table.
"""

from math import sqrt
from random import Random
from statistics import fmean, variance

import pytest

import tdref
from tdref import TERMINAL, ByVisit, EpsilonGreedy, FixedPolicy, Uniform, evaluate, solve, train
from tests.core.learners import CONTROL, PREDICTION, make

STATES, ACTIONS, GAMMA, EPSILON = range(3), range(2), 0.9, 0.6
RUNS, STEPS = 8, 8000
ALPHA = ByVisit(lambda n: n**-0.8)  # Σα diverges and Σα² converges: conditions (2.7)
LEANING = FixedPolicy(lambda state: {0: 0.2, 1: 0.8})

pytestmark = pytest.mark.slow
tasks = pytest.mark.parametrize("task", range(6))


def random_mdp(seed):
    """Action 1 pays about 4 more than action 0, so that policies differ in value."""
    rng = Random(seed)

    def outcomes(action):
        weights = [rng.uniform(0.2, 1) for _ in STATES]
        chances = [*(0.6 * w / sum(weights) for w in weights), 0.4]
        return [
            (p, 4 * action + rng.uniform(-3, 1), to)
            for p, to in zip(chances, [*STATES, TERMINAL], strict=True)
        ]

    dynamics = {state: {action: outcomes(action) for action in ACTIONS} for state in STATES}
    return tdref.envs.FromDict(dynamics, starts=dict.fromkeys(STATES, 1 / 3))


def runs(kind, env, policy, steps=STEPS, **settings):
    learners = [make(kind, ACTIONS, alpha=ALPHA, gamma=GAMMA, **settings) for _ in range(RUNS)]
    for seed, learner in enumerate(learners):
        train(learner, env, policy, steps=steps, seed=seed)
    return learners


def standard_errors_away(learners, solution):
    def numbers(holder):
        if hasattr(learners[0], "v"):
            return [holder.v[s] for s in STATES]
        return [holder.q[s][a] for s in STATES for a in ACTIONS]

    samples = list(zip(*map(numbers, learners), strict=True))
    bias = [fmean(sample) - exact for sample, exact in zip(samples, numbers(solution), strict=True)]
    return sqrt(fmean(b * b for b in bias) / fmean(variance(sample) / RUNS for sample in samples))


@tasks
@pytest.mark.parametrize("kind", PREDICTION)
def test_prediction_reaches_the_values_of_its_target_policy(kind, task):
    env = random_mdp(task)
    learners = runs(kind, env, Uniform(), target=LEANING)
    promised, other = (
        (LEANING, Uniform()) if hasattr(learners[0], "target") else (Uniform(), LEANING)
    )
    assert standard_errors_away(learners, evaluate(env, promised, gamma=GAMMA)) < 3
    assert standard_errors_away(learners, evaluate(env, other, gamma=GAMMA)) > 10


@tasks
@pytest.mark.parametrize("kind", CONTROL)
def test_control_reaches_q_star_only_if_its_target_is_greedy(kind, task):
    env, policy = random_mdp(task), EpsilonGreedy(EPSILON)
    # Weighted returns are the noisiest targets, and need more steps to tell solutions apart.
    steps = 3 * STEPS if kind is tdref.OffPolicyMonteCarloControl else STEPS
    learners = runs(kind, env, policy, steps, target=policy)
    greedy = kind in (tdref.QLearning, tdref.DoubleQLearning, tdref.OffPolicyMonteCarloControl)
    promised, other = (0, EPSILON) if greedy else (EPSILON, 0)
    assert standard_errors_away(learners, solve(env, gamma=GAMMA, epsilon=promised)) < 3
    assert standard_errors_away(learners, solve(env, gamma=GAMMA, epsilon=other)) > 10


@tasks
def test_sarsa_reaches_q_star_if_epsilon_decays(task):
    """Section 6.4. The last ε, about 0.01, must stay too small to show in the runs' noise."""
    env = random_mdp(task)
    learners = runs(tdref.Sarsa, env, EpsilonGreedy(ByVisit(lambda n: n**-0.5)), 4 * STEPS)
    assert standard_errors_away(learners, solve(env, gamma=GAMMA)) < 3
    assert standard_errors_away(learners, solve(env, gamma=GAMMA, epsilon=EPSILON)) > 10
