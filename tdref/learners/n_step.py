"""n-step methods, sections 7.1 and 7.2: the bridge from TD(0) to Monte Carlo."""

from collections import deque
from typing import Any, TypeAlias

from tdref.arithmetic import Real, check_count, check_finite
from tdref.experience import TERMINAL, A, Episode, S, Terminal, as_episode, discounted_returns
from tdref.learners.base import Behavior, Learner, Listener, PredictionLearner
from tdref.learners.sarsa import NextActionLearner
from tdref.schedules import Schedule
from tdref.tables import Actions, Estimates

Entry: TypeAlias = tuple[Estimates[Any], Any]
"""Where an estimate is kept: (V, state), or (Q[state], action)."""


class _NStepLearner(Learner):
    """Holds each update back until n rewards are known, or the episode is over."""

    def _wait_for(self, n: int) -> None:
        self.n = check_count("n", n)
        self._waiting: deque[Entry] = deque()
        self._rewards: deque[Real] = deque()

    def _record(self, entry: Entry, reward: Real, ahead: Entry, terminated: bool) -> None:
        """Move the oldest waiting estimate toward its n-step return, equations (7.1) and (7.2)."""
        reward = check_finite("a reward", reward)
        _, target = entry[0][entry[1]], ahead[0][ahead[1]]  # both reads refuse an unknown action
        self._waiting.append(entry)
        self._rewards.append(reward)
        self._ahead = ahead
        if terminated:
            self._finish_waiting()
        elif len(self._waiting) == self.n:
            for reward in reversed(self._rewards):
                target = reward + self.gamma * target
            self._rewards.popleft()
            self._move_toward(target, *self._waiting.popleft())

    def _finish_waiting(self) -> None:
        """Make the last updates, whose returns all stop at the episode's last state."""
        table, key = self._ahead
        for partial_return in discounted_returns(self._rewards, self.gamma):
            target = partial_return + self.gamma ** len(self._waiting) * table[key]
            self._move_toward(target, *self._waiting.popleft())
        self._rewards.clear()

    def end_episode(self) -> None:
        if self._waiting:
            self._finish_waiting()
        super().end_episode()


class NStepTD(_NStepLearner, PredictionLearner[S]):
    """n-step TD prediction."""

    def __init__(self, n: int, *, alpha: Real | Schedule, gamma: Real, initial: Real = 0) -> None:
        PredictionLearner.__init__(self, alpha=alpha, gamma=gamma, initial=initial)
        self._wait_for(n)

    def update(self, state: S, reward: Real, next_state: S | Terminal) -> None:
        """Take in a step, and move V(S_{t−n+1}) toward R + ... + γ^{n−1} R + γ^n V(S′)."""
        self._record((self.v, state), reward, (self.v, next_state), next_state is TERMINAL)

    def learn(self, episode: Episode) -> None:
        """Take in each step of an episode in turn."""
        for state, _, reward, next_state in as_episode(episode):
            self.update(state, reward, next_state)
        self.end_episode()

    def listener(self, behavior: Behavior) -> Listener:
        self._wait_for(self.n)  # forgets what an interrupted run left waiting
        return lambda state, _, reward, next_state: self.update(state, reward, next_state)


class NStepSarsa(_NStepLearner, NextActionLearner[S, A]):
    """n-step Sarsa."""

    def __init__(
        self,
        actions: Actions[A, S],
        n: int,
        *,
        alpha: Real | Schedule,
        gamma: Real,
        initial: Real = 0,
    ) -> None:
        NextActionLearner.__init__(self, actions, alpha=alpha, gamma=gamma, initial=initial)
        self._wait_for(n)

    def update(
        self, state: S, action: A, reward: Real, next_state: S | Terminal, next_action: Any = None
    ) -> None:
        """Take in a step, and move the Q of n − 1 steps ago toward its n-step return (7.5)."""
        ahead = self.q[next_state], next_action
        self._record((self.q[state], action), reward, ahead, next_state is TERMINAL)

    def listener(self, behavior: Behavior) -> Listener:
        self._wait_for(self.n)  # forgets what an interrupted run left waiting
        return self.update
