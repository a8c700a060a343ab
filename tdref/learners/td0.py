"""One-step prediction: TD(0), on-policy and off."""

from collections.abc import Iterable, Sequence
from typing import Any

from tdref.arithmetic import Real, plain
from tdref.experience import Episode, S, Terminal, Transition, as_episode, checked_step
from tdref.learners.base import Behavior, Listener, PredictionLearner
from tdref.learners.ratios import check_ratio, check_ratios, ratio_function
from tdref.policies import Policy
from tdref.schedules import Schedule


class TD0(PredictionLearner[S]):
    """TD(0), section 6.1."""

    def update(self, state: S, reward: Real, next_state: S | Terminal) -> Real:
        """Move V(S) toward R + γ V(S′), equation (6.2); return the TD error."""
        reward = plain(reward)
        target = reward + self.gamma * self.v[next_state]
        return self._move_toward(target, self.v, state)

    def learn(self, episode: Iterable[Transition]) -> None:
        """Update on each transition in turn."""
        for state, _, reward, next_state in [checked_step(step) for step in episode]:
            self.update(state, reward, next_state)
        self.end_episode()

    def listener(self, behavior: Behavior) -> Listener:
        return lambda state, _, reward, next_state: self.update(state, reward, next_state)


class OffPolicyTD0(PredictionLearner[S]):
    """Off-policy TD(0), Exercise 6.7. Under `train` it evaluates the policy `target`."""

    def __init__(
        self,
        *,
        alpha: Real | Schedule,
        gamma: Real,
        initial: Real = 0,
        target: Policy | None = None,
    ) -> None:
        super().__init__(alpha=alpha, gamma=gamma, initial=initial)
        self.target = target

    def update(self, state: S, reward: Real, next_state: S | Terminal, rho: Real) -> Real:
        """Add α ρ δ to V(S), where ρ = π(A|S) / b(A|S); return the TD error δ."""
        reward, rho = plain(reward), check_ratio(rho)
        error = reward + self.gamma * self.v[next_state] - self.v[state]
        alpha = self._step_size(error, self.v, state)
        self.v.store(state, self.v[state] + alpha * rho * error)
        return error

    def learn(self, episode: Episode, rho: Sequence[Real] | None = None) -> None:
        """Update on each transition, with its ratio; without `rho` the episode is on-policy."""
        episode = as_episode(episode)
        for step, ratio in zip(episode, check_ratios(rho, episode), strict=True):
            self.update(step.state, step.reward, step.next_state, ratio)
        self.end_episode()

    def listener(self, behavior: Behavior) -> Listener:
        ratio = ratio_function(self.target, behavior)

        def hear(state: S, action: Any, reward: Real, next_state: S | Terminal) -> None:
            self.update(state, reward, next_state, ratio(state, action))

        return hear
