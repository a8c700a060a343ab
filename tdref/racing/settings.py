"""What a run is asked to do, and the learner that does it."""

from dataclasses import dataclass
from typing import Any

from tdref import learners
from tdref.arithmetic import check_alpha, check_count, check_finite, check_unit
from tdref.envs.racetrack import ACTIONS, Action, State
from tdref.learners.base import ControlLearner
from tdref.policies import EpsilonGreedy

ALGORITHMS: dict[str, type[ControlLearner[Any, Any]]] = {
    "double_q_learning": learners.DoubleQLearning,
    "q_learning": learners.QLearning,
    "sarsa": learners.Sarsa,
    "expected_sarsa": learners.ExpectedSarsa,
    "double_expected_sarsa": learners.DoubleExpectedSarsa,
    "n_step_sarsa": learners.NStepSarsa,
    "mc_control": learners.MonteCarloControl,
    "off_policy_mc_control": learners.OffPolicyMonteCarloControl,
}

DEFAULT_EPISODES = 5_000
DEFAULT_ALPHA = 0.3
DEFAULT_N = 4
LARGEST_NUMBER = 1e100  # so that sums of values stay finite

# Steps allowed for the default number of episodes, so that a lost learner comes to an end.
_STEP_LIMIT = 10_000_000
_MONTE_CARLO_STEP_LIMIT = 3_000_000
# Monte Carlo holds a whole episode in memory.
_MONTE_CARLO_EPISODE_CAP = 100_000


@dataclass(frozen=True)
class Settings:
    """The lecture's settings by default. `None` stands for the algorithm's own choice.

    With neither `episodes` nor `steps`, a run has 5,000 episodes. Without `alpha`, TD learners
    use 0.3 and Monte Carlo averages its returns. Without `seed`, the run draws one and keeps it.
    """

    algorithm: str = "double_q_learning"
    episodes: int | None = None
    steps: int | None = None
    alpha: float | None = None
    epsilon: float = 0.1
    gamma: float = 1.0
    initial: float = -30.0
    n: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise ValueError(
                f"unknown algorithm {self.algorithm!r}: choose from {', '.join(ALGORITHMS)}"
            )
        for name, count in ("episodes", self.episodes), ("steps", self.steps), ("n", self.n):
            if count is not None:
                check_count(name, count)
        if self.alpha is not None:
            check_alpha(self.alpha)
        check_unit("epsilon", self.epsilon)
        check_unit("gamma", self.gamma)
        if not -LARGEST_NUMBER <= check_finite("initial", self.initial) <= LARGEST_NUMBER:
            raise ValueError(f"initial must be at most {LARGEST_NUMBER} in size")

    @property
    def is_monte_carlo(self) -> bool:
        return ALGORITHMS[self.algorithm].averages

    @property
    def step_limit(self) -> int:
        """The steps after which the run stops, whether or not its episodes are done."""
        limit = _MONTE_CARLO_STEP_LIMIT if self.is_monte_carlo else _STEP_LIMIT
        return self.steps or max(limit, limit * (self.episodes or 0) // DEFAULT_EPISODES)

    @property
    def episode_cap(self) -> int | None:
        """The steps after which an episode is cut off, if there is such a number."""
        return _MONTE_CARLO_EPISODE_CAP if self.is_monte_carlo else None

    def learner_arguments(self) -> dict[str, Any]:
        """Of `alpha` and `n`, those that the algorithm takes, with their defaults filled in."""
        if self.algorithm == "off_policy_mc_control":
            return {}
        if self.algorithm == "mc_control":
            return {"alpha": self.alpha}
        alpha = {"alpha": self.alpha or DEFAULT_ALPHA}
        return alpha | {"n": self.n or DEFAULT_N} if self.algorithm == "n_step_sarsa" else alpha


def make_learner(settings: Settings) -> ControlLearner[State, Action]:
    """A new learner for a racetrack. The Expected Sarsas are on-policy."""
    arguments = settings.learner_arguments()
    if settings.algorithm.endswith("expected_sarsa"):
        arguments["target"] = EpsilonGreedy(settings.epsilon)
    return ALGORITHMS[settings.algorithm](
        ACTIONS, gamma=float(settings.gamma), initial=float(settings.initial), **arguments
    )
