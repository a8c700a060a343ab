"""How far a table's greedy policy is from the best possible one, exactly."""

from dataclasses import dataclass
from math import isfinite

from tdref.arithmetic import Real
from tdref.environment import Environment
from tdref.envs.racetrack import ACTIONS, Action, Outcomes, Racetrack, State
from tdref.policies import Uniform
from tdref.racing.table import Lookup, Table, best_actions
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
    greedy = greedy_steps(env, table)  # first, so that one solution is in memory at a time
    best = solve(env, gamma=1)
    reachable = len(best.v) * len(ACTIONS)
    tried = sum(len(table.tried.get(state, ())) for state in best.v)
    return Score(_steps(env, best.start_value), greedy, reachable, reachable - tried)


def optimal_steps(env: Racetrack) -> float:
    """The fewest steps that any policy needs on average."""
    return _steps(env, solve(env, gamma=1).start_value)


def greedy_steps(env: Racetrack, q: Lookup) -> float | None:
    """The steps that the greedy policy needs on average, or `None` if it may never finish.

    Actions that tie for best are equally likely, so their order does not matter.
    """
    value = evaluate(_GreedyOnly(env, q), Uniform(), gamma=1).start_value
    return _steps(env, value) if isfinite(value) else None


def _steps(env: Racetrack, undiscounted_return: Real) -> float:
    """Every step but the last is worth −1."""
    return float(1 + env.rules.finish_reward - undiscounted_return)


class _GreedyOnly(Environment[State, Action]):
    """A racetrack that offers only the best actions, so that few of its states need solving."""

    def __init__(self, env: Racetrack, q: Lookup) -> None:
        self._env, self._q = env, q

    def starts(self) -> list[tuple[Real, State]]:
        return self._env.starts()

    def actions(self, state: State) -> list[Action]:
        return best_actions(self._q, state)

    def outcomes(self, state: State, action: Action) -> Outcomes:
        return self._env.outcomes(state, action)
