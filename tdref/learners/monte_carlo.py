"""Monte Carlo prediction, section 5.1 and equation (6.1): wait for the return, then use it."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any

from tdref.arithmetic import Real
from tdref.experience import Episode, S, Transition, as_episode
from tdref.learners.base import Behavior, Learner, Listener, PredictionLearner
from tdref.schedules import Schedule
from tdref.tables import Estimates, K


def counted_visits(visited: Iterable[Hashable], first_visit: bool) -> Iterable[int]:
    """Give the times t whose returns count: all of them, or each first visit only."""
    places = list(visited)
    if not first_visit:
        return range(len(places))
    first: dict[Hashable, int] = {}
    for t, place in enumerate(places):
        first.setdefault(place, t)
    return first.values()


class EpisodeLearner(Learner):
    """Learns from whole episodes. One that was cut off bootstraps from where it stopped."""

    averages = True

    @abstractmethod
    def learn(self, episode: Episode) -> None:
        """Learn from the returns of one episode."""

    def listener(self, behavior: Behavior) -> Listener:
        self._steps: list[Transition] = []
        self._next_action = None

        def hear(state: Any, action: Any, reward: Real, to: Any, next_action: Any = None) -> None:
            self._steps.append(Transition(state, action, reward, to))
            self._next_action = next_action

        return hear

    def end_episode(self) -> None:
        steps, self._steps = self._steps, []
        self._learn_from_run(Episode(steps, self._next_action))

    def _learn_from_run(self, episode: Episode) -> None:
        self.learn(episode)

    def _take_in(self, return_: Real, table: Estimates[K], key: K) -> None:
        if self.alpha is None:
            self._average_in(return_, table, key)
        else:
            self._move_toward(return_, table, key)


class MonteCarlo(EpisodeLearner, PredictionLearner[S]):
    """Every-visit or first-visit Monte Carlo; `alpha=None` keeps the sample average."""

    def __init__(
        self,
        *,
        gamma: Real,
        alpha: Real | Schedule | None = None,
        first_visit: bool = False,
        initial: Real = 0,
    ) -> None:
        PredictionLearner.__init__(self, alpha=alpha, gamma=gamma, initial=initial)
        self.first_visit = first_visit

    def learn(self, episode: Episode) -> None:
        """Move each V(S_t) toward G_t, equation (6.1), from the first step to the last."""
        episode = as_episode(episode)
        returns = episode.returns(self.gamma, tail=self.v[episode.last_state])
        states = [step.state for step in episode]
        for t in counted_visits(states, self.first_visit):
            self._take_in(returns[t], self.v, states[t])
        self.clock.episode += 1
