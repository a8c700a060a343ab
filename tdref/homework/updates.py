"""One update as the learners are shown it, and the learners' answer. Mistakes change these."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from tdref.experience import TERMINAL, Episode, Transition
from tdref.homework.algorithms import DOUBLE, EXPECTED, MONTE_CARLO, TD_CONTROL
from tdref.homework.recording import Step
from tdref.learners import (
    TD0,
    DoubleExpectedSarsa,
    DoubleQLearning,
    ExpectedSarsa,
    MonteCarlo,
    OffPolicyTD0,
    QLearning,
    Sarsa,
)
from tdref.policies import EpsilonGreedy, FixedPolicy, Policy

Key: TypeAlias = tuple[int, int, int]
"""An entry: which table (0 unless there are two), the state, and the action (0 in V)."""

Values: TypeAlias = tuple[float, ...]

_HERE, _NEXT = "S", "S′"


class Update(NamedTuple):
    """All that one update depends on. In Monte Carlo, `reward` is the whole return."""

    algorithm: str
    step: Step
    key: Key
    old: float
    reward: float
    terminal: bool
    alpha: float
    gamma: float
    # The values at S′, and the row that chooses among them; `rows(table, state)` gives any other.
    row: Values = (0.0,)
    guide: Values = (0.0,)
    rows: Callable[[int, int], Values] = lambda table, state: ()
    next_action: int | None = None
    epsilon: float = 0.0
    # The target policy's probabilities at S′, where it is not ε-greedy on `guide`.
    chances: Values | None = None
    rho: float = 1.0
    rho_on_target: bool = False

    def worth(self, value: float) -> "Update":
        """Give the same update with S′ valued at `value`, whatever the algorithm."""
        return self._replace(row=(value,) * len(self.row))


class Move(NamedTuple):
    """What the book does with an update: `new` is `old` moved toward `target` by `alpha`."""

    update: Update
    old: float
    target: float
    new: float
    alpha: float
    reward: float
    gamma: float

    @property
    def error(self) -> float:
        """δ."""
        return self.target - self.old

    @property
    def ahead(self) -> float:
        """The value of the next state that the target holds."""
        return (self.target - self.reward) / self.gamma if self.gamma else 0.0


class Oracle:
    """Puts each update to the public learner for its algorithm."""

    def __init__(self, width: int) -> None:
        actions = range(width)
        rates: dict[str, Any] = {"alpha": 1.0, "gamma": 1.0, "initial": 0.0}
        self._policy = EpsilonGreedy(0.0)
        self._learners: dict[str, Any] = {}
        self._makers: dict[str, Callable[[], Any]] = {
            "td0": lambda: TD0(**rates),
            "off_policy_td0": lambda: OffPolicyTD0(**rates),
            "mc_prediction": lambda: MonteCarlo(**rates),
            "sarsa": lambda: Sarsa(actions, **rates),
            "q_learning": lambda: QLearning(actions, **rates),
            "expected_sarsa": lambda: ExpectedSarsa(actions, target=self._policy, **rates),
            "double_q_learning": lambda: DoubleQLearning(actions, **rates),
            "double_expected_sarsa": lambda: DoubleExpectedSarsa(
                actions, target=self._policy, **rates
            ),
        }

    def move(self, update: Update) -> Move:
        """Give the book's answer."""
        algorithm, reward, row, alpha = update.algorithm, update.reward, update.row, update.alpha
        if update.rho_on_target:  # Exercise 6.7's other form is TD(0) on ρR and ρV(S′)
            algorithm, reward, row = "td0", update.rho * reward, (update.rho * row[0],)
        elif algorithm == "expected_sarsa" and update.guide is not row:
            algorithm = "double_expected_sarsa"
        elif algorithm in MONTE_CARLO:
            algorithm = "mc_prediction"
        if algorithm not in self._learners:
            self._learners[algorithm] = self._makers[algorithm]()
        learner = self._learners[algorithm]
        learner.alpha, learner.gamma = alpha or 1.0, update.gamma
        to = TERMINAL if update.terminal else _NEXT
        if algorithm in TD_CONTROL:
            error, new = self._control(learner, algorithm, update, to)
        else:
            learner.v.store(_HERE, update.old)
            learner.v.store(_NEXT, row[0])
            if algorithm == "mc_prediction":
                learner.learn(Episode([Transition(_HERE, None, reward, TERMINAL)]))
                error = reward - update.old
            elif algorithm == "off_policy_td0":
                error, alpha = learner.update(_HERE, reward, to, update.rho), alpha * update.rho
            else:
                error = learner.update(_HERE, reward, to)
            new = learner.v[_HERE]
        new = new if update.alpha else update.old
        return Move(update, update.old, update.old + error, new, alpha, reward, update.gamma)

    def _control(
        self, learner: Any, algorithm: str, update: Update, to: Any
    ) -> tuple[float, float]:
        double = algorithm in DOUBLE
        table = learner.q1 if double else learner.q
        table[_HERE].store(0, update.old)
        if not update.terminal:
            _fill(table[_NEXT], update.guide if double else update.row)
            if double:
                _fill(learner.q2[_NEXT], update.row)
        if algorithm in EXPECTED:
            learner.target = self._target(update)
        last = (1,) if double else (update.next_action,) if algorithm == "sarsa" else ()
        return learner.update(_HERE, 0, update.reward, to, *last), table[_HERE][0]

    def _target(self, update: Update) -> Policy:
        if update.chances is not None:
            return FixedPolicy({_NEXT: dict(enumerate(update.chances))})
        self._policy.epsilon = update.epsilon
        return self._policy


def _fill(row: Any, values: Values) -> None:
    for action, value in enumerate(values):
        row.store(action, value)


def best_actions(row: Values, slack: float = 0.0) -> list[int]:
    """Give the actions whose values are within `slack` of the best."""
    top = max(row)
    return [action for action, value in enumerate(row) if value >= top - slack]
