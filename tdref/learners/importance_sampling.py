"""Off-policy Monte Carlo prediction, sections 5.5 and 5.6."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import accumulate

from tdref.arithmetic import Real, plain
from tdref.experience import Episode, S, as_episode
from tdref.learners.base import Behavior, Listener, PredictionLearner
from tdref.learners.monte_carlo import EpisodeLearner, counted_visits
from tdref.learners.ratios import check_ratio, check_ratios, ratio_function
from tdref.learners.weights import narrow, times
from tdref.policies import Policy


class ImportanceSampling(EpisodeLearner, PredictionLearner[S]):
    """Estimates one policy's values from another's episodes; under `train`, those of `target`."""

    def __init__(
        self,
        *,
        gamma: Real,
        first_visit: bool = False,
        initial: Real = 0,
        target: Policy | None = None,
    ) -> None:
        PredictionLearner.__init__(self, alpha=None, gamma=gamma, initial=initial)
        self.first_visit = first_visit
        self.target = target

    @abstractmethod
    def update(self, state: S, return_: Real, rho: Real) -> None:
        """Take in one return G_t, with its ratio ρ_{t:T−1}."""

    def learn(self, episode: Episode, rho: Sequence[Real] | None = None) -> None:
        """Take in an episode; `rho` holds π(A_t|S_t) / b(A_t|S_t) for each step, by default 1."""
        episode = as_episode(episode)
        products = list(accumulate(reversed(check_ratios(rho, episode)), times))[::-1]  # (5.3)
        returns = episode.returns(self.gamma, tail=self.v[episode.last_state])
        states = [step.state for step in episode]
        for t in counted_visits(states, self.first_visit):
            self.update(states[t], returns[t], products[t])
        self.clock.episode += 1

    def listener(self, behavior: Behavior) -> Listener:
        self._ratio = ratio_function(self.target, behavior)
        return super().listener(behavior)

    def _learn_from_run(self, episode: Episode) -> None:
        self.learn(episode, [self._ratio(step.state, step.action) for step in episode])


class OrdinaryImportanceSampling(ImportanceSampling[S]):
    """Unbiased on first visits, with a variance that may be infinite."""

    def update(self, state: S, return_: Real, rho: Real) -> None:
        """Keep V(S) at Σ ρG / the number of visits, equation (5.5)."""
        self._average_in(narrow(check_ratio(rho) * plain(return_)), self.v, state)


class WeightedImportanceSampling(ImportanceSampling[S]):
    """Biased at first, with a much smaller variance."""

    def update(self, state: S, return_: Real, rho: Real) -> None:
        """Keep V(S) at Σ ρG / Σ ρ, equation (5.6); until Σ ρ > 0 it keeps its initial value."""
        if rho := check_ratio(rho):
            self._average_in(plain(return_), self.v, state, weight=rho)
