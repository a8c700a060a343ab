"""The shape of a control learner whose update needs only S, A, R and S′."""

from abc import abstractmethod
from collections.abc import Iterable

from tdref.arithmetic import Real
from tdref.experience import A, S, Terminal, Transition
from tdref.learners.base import Behavior, ControlLearner, Listener


class OneStepLearner(ControlLearner[S, A]):
    """Follows Q-learning's box: choose, step, update."""

    @abstractmethod
    def update(self, state: S, action: A, reward: Real, next_state: S | Terminal) -> Real:
        """Learn from one transition; return the TD error."""

    def learn(self, episode: Iterable[Transition]) -> None:
        """Update on each transition in turn; they need not be consecutive."""
        for step in self._checked(episode):
            self.update(*step)
        self.end_episode()

    def listener(self, behavior: Behavior) -> Listener:
        return self.update
