"""Temporal-difference learning, exactly as in Sutton & Barto's chapter 6.

Names load on first use, because pytest imports this package at every start, whether or not it is
asked to check homework.
"""

from tdref.lazy import load_on_first_use

__all__ = [
    "TD0",
    "TERMINAL",
    "ActionValues",
    "AfterstateQLearning",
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

TYPE_CHECKING = False
if TYPE_CHECKING:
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
        AfterstateQLearning,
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
else:
    load_on_first_use(
        globals(),
        # Lowest floor first, so that a name loads nothing above its own module.
        homes="experience tables schedules policies environment learners training solvers batch",
        subpackages="envs experiments homework racing strategies",
    )
