"""Expected Sarsa, section 6.6."""

from tdref.arithmetic import Real, plain
from tdref.experience import A, S, Terminal
from tdref.learners.one_step import OneStepLearner
from tdref.policies import Policy, check_policy
from tdref.schedules import Schedule
from tdref.tables import Actions


class ExpectedSarsa(OneStepLearner[S, A]):
    """Learns the values of the policy `target`, whatever policy it follows."""

    def __init__(
        self,
        actions: Actions[A, S],
        *,
        alpha: Real | Schedule,
        gamma: Real,
        target: Policy,
        initial: Real = 0,
    ) -> None:
        super().__init__(actions, alpha=alpha, gamma=gamma, initial=initial)
        self.target = check_policy("target", target).timed(self.clock, "target")

    def update(self, state: S, action: A, reward: Real, next_state: S | Terminal) -> Real:
        """Move Q(S, A) toward R + γ Σ_a π(a|S′) Q(S′, a), equation (6.9); return the TD error."""
        reward = plain(reward)
        ahead = self.q[next_state]
        target = reward + self.gamma * self.target.expectation(ahead, ahead)
        return self._move_toward(target, self.q[state], action)
