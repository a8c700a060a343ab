"""Policies: how likely each action is, given the state and the values of its actions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from math import fsum
from random import Random
from typing import Any

from tdref.arithmetic import Real, check_finite, check_unit, divide, total
from tdref.chance import Lottery, check_distribution
from tdref.experience import TERMINAL, A
from tdref.schedules import Clock, Schedule
from tdref.tables import TIED, Row, UnknownAction, check_mapping


class Policy(ABC):
    """π(a|s). A new policy needs only `probabilities`; the rest follows from it."""

    @abstractmethod
    def probabilities(self, values: Mapping[A, Real], state: Any = None) -> dict[A, Real]:
        """Give {action: probability} in a state whose actions have these values."""

    def distribution(self, state: Any, actions: Iterable[A]) -> dict[A, Real]:
        """Give {action: probability} where no action values are at hand."""
        return self.probabilities(dict.fromkeys(actions, 0), state)

    def choose(self, row: Row[A], rng: Random) -> A:
        """Draw an action."""
        return self._lottery(row).draw(rng)

    def _lottery(self, row: Row[A]) -> Lottery[A]:
        chances = self.probabilities(row, row.state)
        return Lottery("the policy", ((p, action) for action, p in chances.items()))

    def expectation(self, row: Row[A], values: Row[A]) -> Real:
        """Give Σ_a π(a) values[a], where π follows `row`."""
        return total(p * values[a] for a, p in self.probabilities(row, row.state).items())

    def on(self, q: Mapping[Any, Mapping[Any, Real]]) -> "FixedPolicy":
        """Make the policy follow the table `q`, whoever uses it."""
        return FixedPolicy(lambda state: self.probabilities(q[state], state))

    def timed(self, clock: Clock, role: str) -> "Policy":
        """Give the policy with its schedule, if it has one, running on a learner's clock."""
        return self


class EpsilonGreedy(Policy):
    """With probability ε any action, and otherwise a best one; ties share equally."""

    def __init__(self, epsilon: Real | Schedule) -> None:
        self.epsilon = epsilon

    @property
    def epsilon(self) -> Real | Schedule:
        """The exploration rate: a number in [0, 1], or a schedule."""
        return self._epsilon

    @epsilon.setter
    def epsilon(self, epsilon: Real | Schedule) -> None:
        if not isinstance(epsilon, Schedule):
            self._explore = epsilon = check_unit("epsilon", epsilon)
            self._threshold = float(epsilon)  # comparing a float with a Fraction is slow
        self._epsilon = epsilon

    def probabilities(self, values: Mapping[A, Real], state: Any = None) -> dict[A, Real]:
        if isinstance(self.epsilon, Schedule):
            raise ValueError("this ε is a schedule, which has a value only while a learner trains")
        greedy = (values if isinstance(values, Row) else Row.of(values, state)).greedy
        chances = dict.fromkeys(values, divide(self.epsilon, len(values)))
        for action in greedy:
            chances[action] += divide(1 - self.epsilon, len(greedy))
        return chances

    def distribution(self, state: Any, actions: Iterable[A]) -> dict[A, Real]:
        chances = super().distribution(state, actions)
        if len(chances) > 1 and self.epsilon != 1:
            raise ValueError(f"{self!r} needs action values to be greedy about: use {self!r}.on(q)")
        return chances

    def choose(self, row: Row[A], rng: Random) -> A:
        if rng.random() < self._threshold:
            options = row.actions
        elif row.leader is TIED:
            options = row.greedy
        else:
            return row.leader
        return options[int(rng.random() * len(options))]

    def expectation(self, row: Row[A], values: Row[A]) -> Real:
        """Use the closed form: (1 − ε) × the greedy actions' mean + ε × the mean of all."""
        epsilon = self._explore
        if values is row:
            exploit = row.max
        elif row.leader is TIED:
            exploit = divide(total(values[action] for action in row.greedy), len(row.greedy))
        else:
            exploit = values[row.leader]
        if isinstance(epsilon, float):
            return (1.0 - epsilon) * exploit + epsilon * fsum(values.values()) / len(row.actions)
        return (1 - epsilon) * exploit + divide(epsilon * total(values.values()), len(row.actions))

    def timed(self, clock: Clock, role: str) -> Policy:
        if isinstance(self.epsilon, Schedule):
            return _ScheduledEpsilonGreedy(self.epsilon, clock, role)
        return self

    def __repr__(self) -> str:
        return f"EpsilonGreedy({self.epsilon!r})"


class Greedy(EpsilonGreedy):
    """Always a best action; ties share equally."""

    def __init__(self) -> None:
        super().__init__(0)

    def __repr__(self) -> str:
        return "Greedy()"


class Uniform(EpsilonGreedy):
    """Every action equally often."""

    def __init__(self) -> None:
        super().__init__(1)

    def __repr__(self) -> str:
        return "Uniform()"


class _ScheduledEpsilonGreedy(Policy):
    """Takes a new ε for each draw or expectation; `probabilities` describes the latest one."""

    def __init__(self, schedule: Schedule, clock: Clock, role: str) -> None:
        self._schedule, self._clock, self._role = schedule, clock, role
        self._latest = EpsilonGreedy(1)

    def _advance(self, state: Any) -> Policy:
        self._latest.epsilon = self._schedule.use(self._clock, (self._role, state))
        return self._latest

    def probabilities(self, values: Mapping[A, Real], state: Any = None) -> dict[A, Real]:
        return self._latest.probabilities(values, state)

    def choose(self, row: Row[A], rng: Random) -> A:
        return self._advance(row.state).choose(row, rng)

    def expectation(self, row: Row[A], values: Row[A]) -> Real:
        return self._advance(row.state).expectation(row, values)


class FixedPolicy(Policy):
    """A table, or a function, that gives each state an action or {action: probability}."""

    def __init__(self, choices: Mapping[Any, Any] | Callable[[Any], Any]) -> None:
        self._choices = choices

    def probabilities(self, values: Mapping[A, Real], state: Any = None) -> dict[A, Real]:
        if state is TERMINAL:
            return Uniform().probabilities(values)
        try:
            choice = self._choices(state) if callable(self._choices) else self._choices[state]
        except KeyError as error:
            raise ValueError(f"the policy says nothing about state {state!r}") from error
        sure = isinstance(choice, Hashable)
        chances = {choice: 1} if sure else check_mapping(f"the policy in state {state!r}", choice)
        check_distribution(f"the policy in state {state!r}", chances.values())
        for action, p in chances.items():
            if p and action not in values:
                raise UnknownAction.of(action, state, values)
        return {action: check_finite("a probability", chances.get(action, 0)) for action in values}


class FrozenPolicy(Policy):
    """The policy of a prediction run: it sees no action values, and its odds are remembered."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._lotteries: dict[Any, Lottery[Any]] = {}

    def probabilities(self, values: Mapping[A, Real], state: Any = None) -> dict[A, Real]:
        return self._policy.distribution(state, values)

    def choose(self, row: Row[A], rng: Random) -> A:
        lottery: Lottery[A] | None = self._lotteries.get(row.state)
        if lottery is None:
            lottery = self._lotteries[row.state] = self._lottery(row)
        return lottery.draw(rng)


def check_policy(name: str, policy: Policy) -> Policy:
    """Return `policy` if it is one."""
    if not isinstance(policy, Policy):
        raise ValueError(
            f"{name} must be a policy, such as EpsilonGreedy(0.1) or FixedPolicy(table), "
            f"not {policy!r}"
        )
    return policy
