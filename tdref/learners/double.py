"""Double learning, section 6.7: one table picks the next action, and the other values it."""

from random import Random

from tdref.arithmetic import Real, plain
from tdref.chance import generator
from tdref.double_tables import MeanActionValues
from tdref.experience import A, S, Terminal
from tdref.learners.base import Behavior, Listener
from tdref.learners.one_step import OneStepLearner
from tdref.policies import Policy, check_policy
from tdref.schedules import Schedule
from tdref.tables import Actions, ActionValues


class DoubleLearner(OneStepLearner[S, A]):
    """Two tables, `q1` and `q2`, of which a fair coin picks one to update; `q` is their mean.

    The coin comes from `seed` or `rng`, and under `train` from the run's own generator.
    """

    def __init__(
        self,
        actions: Actions[A, S],
        *,
        alpha: Real | Schedule,
        gamma: Real,
        initial: Real = 0,
        seed: int | None = None,
        rng: Random | None = None,
    ) -> None:
        super().__init__(actions, alpha=alpha, gamma=gamma, initial=initial)
        self.q = mean = MeanActionValues(self.q.actions, initial)
        self.q1, self.q2 = mean.halves
        self.rng = generator(seed, rng)

    def listener(self, behavior: Behavior) -> Listener:
        self.rng = behavior.rng
        return self.update

    def _updated_and_other(
        self, table: int | None
    ) -> tuple[ActionValues[S, A], ActionValues[S, A]]:
        if table is None:
            table = 1 if self.rng.random() < 0.5 else 2
        if table == 1:
            return self.q1, self.q2
        if table == 2:
            return self.q2, self.q1
        raise ValueError(f"table must be 1 or 2, not {table!r}")


class DoubleQLearning(DoubleLearner[S, A]):
    """Q-learning without maximization bias. Ties in the target go to the first action."""

    def update(
        self, state: S, action: A, reward: Real, next_state: S | Terminal, table: int | None = None
    ) -> Real:
        """Move Q1(S, A) toward R + γ Q2(S′, argmax_a Q1(S′, a)), equation (6.10), or the mirror."""
        reward = plain(reward)
        q1, q2 = self._updated_and_other(table)
        target = reward + self.gamma * q2[next_state][q1[next_state].greedy[0]]
        return self._move_toward(target, q1[state], action)


class DoubleExpectedSarsa(DoubleLearner[S, A]):
    """Exercise 6.13. The policy `target` follows the table that is being updated."""

    def __init__(
        self,
        actions: Actions[A, S],
        *,
        alpha: Real | Schedule,
        gamma: Real,
        target: Policy,
        initial: Real = 0,
        seed: int | None = None,
        rng: Random | None = None,
    ) -> None:
        super().__init__(actions, alpha=alpha, gamma=gamma, initial=initial, seed=seed, rng=rng)
        self.target = check_policy("target", target).timed(self.clock, "target")

    def update(
        self, state: S, action: A, reward: Real, next_state: S | Terminal, table: int | None = None
    ) -> Real:
        """Move Q1(S, A) toward R + γ Σ_a π1(a|S′) Q2(S′, a), where π1 follows Q1; or the mirror."""
        reward = plain(reward)
        q1, q2 = self._updated_and_other(table)
        target = reward + self.gamma * self.target.expectation(q1[next_state], q2[next_state])
        return self._move_toward(target, q1[state], action)
