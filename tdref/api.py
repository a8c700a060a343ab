"""The names that `import tdref` offers."""

from tdref.batch import (
    batch_mc,
    batch_td,
    certainty_equivalence_model,
    repeated_batch_mc,
    repeated_batch_td,
)
from tdref.environment import Environment
from tdref.experience import TERMINAL, Episode, Terminal, Transition
from tdref.learners import (
    TD0,
    DoubleExpectedSarsa,
    DoubleQLearning,
    ExpectedSarsa,
    MonteCarlo,
    MonteCarloControl,
    NStepSarsa,
    NStepTD,
    OffPolicyMonteCarloControl,
    OffPolicyTD0,
    OrdinaryImportanceSampling,
    QLearning,
    Sarsa,
    WeightedImportanceSampling,
)
from tdref.policies import EpsilonGreedy, FixedPolicy, Greedy, Policy, Uniform
from tdref.schedules import ByEpisode, ByVisit
from tdref.solvers import Solution, evaluate, solve
from tdref.tables import ActionValues, StateValues
from tdref.training import History, train

__all__ = [
    "TD0",
    "TERMINAL",
    "ActionValues",
    "ByEpisode",
    "ByVisit",
    "DoubleExpectedSarsa",
    "DoubleQLearning",
    "Environment",
    "Episode",
    "EpsilonGreedy",
    "ExpectedSarsa",
    "FixedPolicy",
    "Greedy",
    "History",
    "MonteCarlo",
    "MonteCarloControl",
    "NStepSarsa",
    "NStepTD",
    "OffPolicyMonteCarloControl",
    "OffPolicyTD0",
    "OrdinaryImportanceSampling",
    "Policy",
    "QLearning",
    "Sarsa",
    "Solution",
    "StateValues",
    "Terminal",
    "Transition",
    "Uniform",
    "WeightedImportanceSampling",
    "batch_mc",
    "batch_td",
    "certainty_equivalence_model",
    "evaluate",
    "repeated_batch_mc",
    "repeated_batch_td",
    "solve",
    "train",
]
