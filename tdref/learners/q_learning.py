"""Q-learning, section 6.5."""

from tdref.arithmetic import Real, plain
from tdref.experience import A, S, Terminal
from tdref.learners.one_step import OneStepLearner


class QLearning(OneStepLearner[S, A]):
    """Off-policy TD control: learns q*, whatever policy it follows."""

    def update(self, state: S, action: A, reward: Real, next_state: S | Terminal) -> Real:
        """Move Q(S, A) toward R + γ max_a Q(S′, a), equation (6.8); return the TD error."""
        reward = plain(reward)
        target = reward + self.gamma * self.q[next_state].max
        return self._move_toward(target, self.q[state], action)
