"""Every learner, and one way to make any of them."""

from fractions import Fraction as F
from inspect import signature

import tdref

PREDICTION = [
    tdref.TD0,
    tdref.OffPolicyTD0,
    tdref.NStepTD,
    tdref.MonteCarlo,
    tdref.OrdinaryImportanceSampling,
    tdref.WeightedImportanceSampling,
]
CONTROL = [
    tdref.Sarsa,
    tdref.QLearning,
    tdref.ExpectedSarsa,
    tdref.DoubleQLearning,
    tdref.DoubleExpectedSarsa,
    tdref.NStepSarsa,
    tdref.MonteCarloControl,
    tdref.OffPolicyMonteCarloControl,
]


def make(kind, actions, **changes):
    """A learner with exact settings; those that it does not take are left out."""
    target = tdref.EpsilonGreedy(F(1, 5)) if kind in CONTROL else tdref.Uniform()
    settings = {"actions": actions, "alpha": F(1, 3), "gamma": F(4, 5), "n": 3, "target": target}
    taken = signature(kind).parameters
    return kind(**{name: value for name, value in (settings | changes).items() if name in taken})


def snapshot(learner, states):
    """All the learner's numbers for these states."""
    if hasattr(learner, "v"):
        return [learner.v[state] for state in states]
    tables = [learner.q1, learner.q2, learner.q] if hasattr(learner, "q1") else [learner.q]
    return [value for q in tables for state in states for value in q[state].values()]
