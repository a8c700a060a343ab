"""What all learners share: γ, α, and the two ways of moving an estimate."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias

from tdref.arithmetic import Real, check_alpha, check_finite, check_unit, divide
from tdref.experience import A, Episode, S, Transition, checked_step
from tdref.policies import Policy
from tdref.schedules import Clock, Schedule
from tdref.tables import Actions, ActionValues, Estimates, K, StateValues

Listener: TypeAlias = Callable[..., object]
"""Hears each step of a run: (S, A, R, S′), and A′ too if the learner `chooses_ahead`."""


class Behavior(NamedTuple):
    """How a run picks its actions: a policy, the table that it follows, and the random source."""

    policy: Policy
    q: ActionValues[Any, Any]
    rng: Random

    def probabilities(self, state: Any) -> dict[Any, Real]:
        """Give b(·|state)."""
        return self.policy.probabilities(self.q[state], state)


class Learner(ABC):
    """Something that learns from experience, by `learn(episode)` or under `train`."""

    chooses_ahead: ClassVar[bool] = False
    """Whether A′ is picked before the update, as in Sarsa's box, or after, as in Q-learning's."""

    averages: ClassVar[bool] = False
    """Whether `alpha=None`, the sample average, is allowed."""

    def __init__(self, *, alpha: Real | Schedule | None, gamma: Real) -> None:
        self.gamma = check_unit("gamma", gamma)
        self.alpha = alpha
        self.clock = Clock()
        self._weights: dict[Hashable, Real] = {}

    @property
    def alpha(self) -> Real | Schedule | None:
        """The step size: a number in (0, 1], or a schedule."""
        return self._alpha

    @alpha.setter
    def alpha(self, alpha: Any) -> None:
        if callable(alpha):
            raise ValueError(f"alpha is a function, {alpha!r}: wrap it in ByEpisode or ByVisit")
        varies = isinstance(alpha, Schedule) or (alpha is None and self.averages)
        self._constant_alpha = None if varies else check_alpha(alpha)
        self._alpha: Real | Schedule | None = alpha

    @abstractmethod
    def listener(self, behavior: Behavior) -> Listener:
        """Start a run: give the function that `train` calls after each step."""

    def end_episode(self) -> None:
        """Close an episode, whether it terminated or was cut off; `learn` and `train` call this."""
        self.clock.episode += 1

    def _move_toward(self, target: Real, table: Estimates[K], key: K) -> Real:
        """Add α times the error to one estimate; return the error."""
        estimate = table[key]
        error = target - estimate
        alpha = self._constant_alpha or self._step_size(error, table, key)
        table.store(key, estimate + alpha * error)
        return error

    def _step_size(self, error: Real, table: Estimates[K], key: K) -> Real:
        check_finite("a reward", error)  # before the visit is counted
        if isinstance(self._alpha, Schedule):
            return check_alpha(self._alpha.use(self.clock, (table.name, key)))
        assert self._constant_alpha is not None
        return self._constant_alpha

    def _average_in(self, target: Real, table: Estimates[K], key: K, weight: Real = 1) -> None:
        """Keep one estimate at the weighted mean of its targets, equation (5.8)."""
        place = table.name, key
        cumulative_weight = self._weights.get(place, 0) + weight
        estimate = table[key]
        table.store(key, estimate + divide(weight * (target - estimate), cumulative_weight))
        self._weights[place] = cumulative_weight


class PredictionLearner(Learner, Generic[S]):
    """A learner of state values, `v[state]`."""

    def __init__(self, *, alpha: Real | Schedule | None, gamma: Real, initial: Real = 0) -> None:
        super().__init__(alpha=alpha, gamma=gamma)
        self.v: StateValues[S] = StateValues(initial)


class ControlLearner(Learner, Generic[S, A]):
    """A learner of action values, `q[state][action]`."""

    def __init__(
        self,
        actions: Actions[A, S],
        *,
        alpha: Real | Schedule | None,
        gamma: Real,
        initial: Real = 0,
    ) -> None:
        super().__init__(alpha=alpha, gamma=gamma)
        self.q: ActionValues[S, A] = ActionValues(actions, initial)

    def _checked(self, transitions: Iterable[Transition]) -> list[Transition]:
        """Meet every error now, so that a bad episode leaves the table as it was."""
        steps = [checked_step(step) for step in transitions]
        for state, action, _, next_state in steps:
            self.q[state][action], self.q[next_state]
        return steps

    def _check_next_action(self, episode: Episode) -> None:
        row = self.q[episode.last_state]
        if not episode.terminated and episode.next_action is None and None not in row:
            raise ValueError(
                f"the episode was cut off in {episode.last_state!r}, and {type(self).__name__} "
                "needs the action that came next: give Episode(transitions, next_action=...)"
            )
        row[episode.next_action]
