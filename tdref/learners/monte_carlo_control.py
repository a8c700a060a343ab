"""Monte Carlo control, on-policy (section 5.4) and off-policy (section 5.7)."""

from collections.abc import Sequence
from typing import Any

from tdref.arithmetic import Real, check_unit, divide
from tdref.experience import A, Episode, S, as_episode
from tdref.learners.base import Behavior, ControlLearner, Listener
from tdref.learners.monte_carlo import EpisodeLearner, counted_visits
from tdref.learners.ratios import check_one_per_step
from tdref.learners.weights import times
from tdref.schedules import Schedule
from tdref.tables import Actions


class MonteCarloControl(EpisodeLearner, ControlLearner[S, A]):
    """On-policy control; by default the first-visit sample average of the book's box."""

    chooses_ahead = True

    def __init__(
        self,
        actions: Actions[A, S],
        *,
        gamma: Real,
        alpha: Real | Schedule | None = None,
        first_visit: bool = True,
        initial: Real = 0,
    ) -> None:
        ControlLearner.__init__(self, actions, alpha=alpha, gamma=gamma, initial=initial)
        self.first_visit = first_visit

    def learn(self, episode: Episode) -> None:
        """Move each Q(S_t, A_t) toward G_t, from the first step to the last."""
        episode = as_episode(episode)
        self._check_next_action(episode)
        pairs = [(step.state, step.action) for step in self._checked(episode)]
        returns = episode.returns(self.gamma, tail=self.q[episode.last_state][episode.next_action])
        for t in counted_visits(pairs, self.first_visit):
            state, action = pairs[t]
            self._take_in(returns[t], self.q[state], action)
        self.clock.episode += 1


class OffPolicyMonteCarloControl(EpisodeLearner, ControlLearner[S, A]):
    """Learns the greedy policy by weighted importance sampling; ties go to the first action."""

    def __init__(self, actions: Actions[A, S], *, gamma: Real, initial: Real = 0) -> None:
        ControlLearner.__init__(self, actions, alpha=None, gamma=gamma, initial=initial)

    def learn(self, episode: Episode, behavior: Sequence[Real] | None = None) -> None:
        """Work back through the episode's greedy tail; `behavior` holds each b(A_t|S_t)."""
        episode = as_episode(episode)
        behavior = _check_behavior(behavior, episode)
        return_: Real = self.q[episode.last_state].max
        weight: Real = 1
        for (state, action, reward, _), b in zip(
            reversed(self._checked(episode)), reversed(behavior), strict=True
        ):
            return_ = reward + self.gamma * return_
            self._average_in(return_, self.q[state], action, weight)
            if action != self.q[state].greedy[0]:
                break
            weight = times(weight, divide(1, b))
        self.clock.episode += 1

    def listener(self, behavior: Behavior) -> Listener:
        self._chances: list[Real] = []
        record = super().listener(behavior)

        def hear(state: S, action: A, reward: Real, next_state: Any) -> None:
            self._chances.append(behavior.probabilities(state)[action])
            record(state, action, reward, next_state)

        return hear

    def _learn_from_run(self, episode: Episode) -> None:
        chances, self._chances = self._chances, []
        self.learn(episode, chances)


def _check_behavior(behavior: Sequence[Real] | None, episode: Episode) -> Sequence[Real]:
    if behavior is None:
        raise ValueError("give behavior=[...], the probability b(A_t|S_t) of each action taken")
    check_one_per_step("behavior", behavior, episode)
    chances = [check_unit("a behavior probability", b) for b in behavior]
    if 0 in chances:
        raise ValueError("an action that was taken cannot have behavior probability 0")
    return chances
