"""Sarsa, section 6.4."""

from abc import abstractmethod
from typing import Any

from tdref.arithmetic import Real, plain
from tdref.experience import A, Episode, S, Terminal, as_episode
from tdref.learners.base import Behavior, ControlLearner, Listener


class NextActionLearner(ControlLearner[S, A]):
    """Follows Sarsa's box: step, choose A′, update."""

    chooses_ahead = True

    @abstractmethod
    def update(
        self, state: S, action: A, reward: Real, next_state: S | Terminal, next_action: Any = None
    ) -> object:
        """Learn from one transition and the action that follows it."""

    def learn(self, episode: Episode) -> None:
        """Update on each transition in turn, with the action that was taken next."""
        episode = as_episode(episode)
        self._check_next_action(episode)
        for step, next_action in zip(self._checked(episode), episode.next_actions(), strict=True):
            self.update(*step, next_action)
        self.end_episode()

    def listener(self, behavior: Behavior) -> Listener:
        return self.update


class Sarsa(NextActionLearner[S, A]):
    """On-policy TD control: learns the values of the policy that it follows."""

    def update(
        self, state: S, action: A, reward: Real, next_state: S | Terminal, next_action: Any = None
    ) -> Real:
        """Move Q(S, A) toward R + γ Q(S′, A′), equation (6.7); return the TD error."""
        reward = plain(reward)
        target = reward + self.gamma * self.q[next_state][next_action]
        return self._move_toward(target, self.q[state], action)
