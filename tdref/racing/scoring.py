"""How far a table's greedy policy is from the best possible one, exactly."""

from dataclasses import dataclass
from math import isfinite

from tdref.arithmetic import Real
from tdref.envs.racetrack import ACTIONS, Racetrack
from tdref.policies import FixedPolicy, Greedy
from tdref.racing.table import Table
from tdref.solvers import evaluate, solve


@dataclass(frozen=True)
class Score:
    """Expected steps from a random start, and how much of the track the table has seen."""

    optimal_steps: float
    greedy_steps: float | None
    """`None` if the greedy policy may never finish."""
    reachable_pairs: int
    untried_pairs: int

    @property
    def untried_share(self) -> float:
        return self.untried_pairs / self.reachable_pairs


def score(env: Racetrack, table: Table) -> Score:
    """Solve the track, and hold the table against the solution."""
    best = solve(env, gamma=1)
    reachable = len(best.v) * len(ACTIONS)
    tried = sum(len(table.tried.get(state, ())) for state in best.v)
    return Score(
        _steps(env, best.start_value), greedy_steps(env, table), reachable, reachable - tried
    )


def optimal_steps(env: Racetrack) -> float:
    """The fewest steps that any policy needs on average."""
    return _steps(env, solve(env, gamma=1).start_value)


def greedy_steps(env: Racetrack, table: Table) -> float | None:
    """The steps that the greedy policy needs on average, or `None` if it may never finish.

    Actions that tie for best are equally likely, so their order does not matter.
    """
    greedy = Greedy()
    policy = FixedPolicy(lambda state: greedy.probabilities(table[state]))
    value = evaluate(env, policy, gamma=1).start_value
    return _steps(env, value) if isfinite(value) else None


def _steps(env: Racetrack, undiscounted_return: Real) -> float:
    """Every step but the last is worth −1."""
    return float(1 + env.rules.finish_reward - undiscounted_return)
