"""One small class per update rule."""

from tdref.learners.afterstates import AfterstateQLearning
from tdref.learners.base import ControlLearner, Learner, PredictionLearner
from tdref.learners.double import DoubleExpectedSarsa, DoubleQLearning
from tdref.learners.expected_sarsa import ExpectedSarsa
from tdref.learners.importance_sampling import (
    OrdinaryImportanceSampling,
    WeightedImportanceSampling,
)
from tdref.learners.monte_carlo import MonteCarlo
from tdref.learners.monte_carlo_control import MonteCarloControl, OffPolicyMonteCarloControl
from tdref.learners.n_step import NStepSarsa, NStepTD
from tdref.learners.q_learning import QLearning
from tdref.learners.sarsa import Sarsa
from tdref.learners.td0 import TD0, OffPolicyTD0

__all__ = [
    "TD0",
    "AfterstateQLearning",
    "ControlLearner",
    "DoubleExpectedSarsa",
    "DoubleQLearning",
    "ExpectedSarsa",
    "Learner",
    "MonteCarlo",
    "MonteCarloControl",
    "NStepSarsa",
    "NStepTD",
    "OffPolicyMonteCarloControl",
    "OffPolicyTD0",
    "OrdinaryImportanceSampling",
    "PredictionLearner",
    "QLearning",
    "Sarsa",
    "WeightedImportanceSampling",
]
