"""An environment's dynamics, read once, checked and numbered, in the environment's own numbers."""

from collections.abc import Hashable, Sequence
from math import inf
from typing import Any, Generic

from tdref.arithmetic import Real
from tdref.chance import check_distribution
from tdref.environment import Environment, check_size, describe, split_outcomes, split_starts
from tdref.experience import TERMINAL, A, S
from tdref.solvers.precision import Gamble
from tdref.tables import ordered_actions

END = 0  # the node of TERMINAL


class _Numbering(dict[Any, int]):
    """Gives each new state the next free node, and queues it to be read."""

    def __init__(self) -> None:
        super().__init__({TERMINAL: END})
        self.size = 1
        self.states: list[Any] = []

    def __missing__(self, state: Hashable) -> int:
        self.states.append(state)
        check_size(len(self.states))
        node = self[state] = self.new_node()
        return node

    def new_node(self) -> int:
        self.size += 1
        return self.size - 1


class Model(Generic[S, A]):
    """Each state is a node, and each of its actions has a reward and leads to one node.

    An action with several outcomes leads to a lottery, which is a node too. Actions with the same
    next-state distribution share one lottery, as do all the crashes of a racetrack.
    """

    def __init__(self, env: Environment[S, A]) -> None:
        self.states: dict[int, S] = {}
        self.actions: dict[int, Sequence[A]] = {}
        self.rewards: dict[int, list[Real | Gamble]] = {}
        self.targets: dict[int, Sequence[int]] = {}  # of states and lotteries alike
        self.distributions: list[Sequence[Real]] = []
        self.lotteries: dict[int, int] = {}  # node: position in `distributions`
        self._nodes = _Numbering()
        self._distribution_like: dict[Hashable, int] = {}
        self._lottery_of: dict[Hashable, int] = {}

        # The default states() would only make the walk that is made below.
        if type(env).states is not Environment.states:
            for state in env.states():
                self._nodes[state]
        starts = zip(*split_starts(env), strict=True)
        _, self.start = self._move("the start states", [(p, 0, state) for p, state in starts])
        self._read(env)
        self.size = self._nodes.size

    def _read(self, env: Environment[S, A]) -> None:
        nodes = self._nodes
        last_outcomes: object = object()
        for state in nodes.states:  # which grows as states are found
            node = nodes[state]
            self.states[node] = state
            actions = self.actions[node] = ordered_actions(state, env.actions(state))
            rewards = self.rewards[node] = []
            targets: list[int] = []
            self.targets[node] = targets
            for action in actions:
                outcomes = env.outcomes(state, action)
                match outcomes:  # the commonest case needs no more checking than this
                    case [(1, int() | float() as reward, to)] if -inf < reward < inf:
                        try:
                            targets.append(nodes[to])
                            rewards.append(reward)
                            continue
                        except TypeError:  # not hashable, which `_move` will explain
                            pass
                if outcomes != last_outcomes:  # as one crash often follows another
                    mean, target = self._move(describe(state, action), outcomes)
                    last_outcomes = outcomes.copy() if isinstance(outcomes, list) else object()
                rewards.append(mean)
                targets.append(target)

    def _move(self, name: str, outcomes: Sequence[Any]) -> tuple[Real | Gamble, int]:
        probabilities, rewards, states = split_outcomes(name, outcomes)
        # Fractions are slow to add and to hash: look up by two of them, and check each list once.
        likeness = len(probabilities), probabilities[0], probabilities[-1]
        which = self._distribution_like.get(likeness)
        if which is None or self.distributions[which] != probabilities:
            check_distribution(name, probabilities)
            if not all(probabilities):
                possible = zip(probabilities, rewards, states, strict=True)
                return self._move(name, [outcome for outcome in possible if outcome[0]])
            which = self._distribution_like[likeness] = len(self.distributions)
            self.distributions.append(probabilities)
        target = self._nodes[states[0]] if len(states) == 1 else self._lottery(which, states)
        return gamble(self.distributions[which], rewards), target

    def _lottery(self, which: int, states: Sequence[Any]) -> int:
        targets = tuple(map(self._nodes.__getitem__, states))
        node = self._lottery_of.get((which, targets))
        if node is None:
            node = self._lottery_of[which, targets] = self._nodes.new_node()
            self.lotteries[node], self.targets[node] = which, targets
        return node


def gamble(probabilities: Sequence[Real], rewards: Sequence[Real | Gamble]) -> Real | Gamble:
    """A random reward or, if it is always the same, just that reward."""
    if rewards.count(rewards[0]) == len(rewards):
        return rewards[0]
    return Gamble(probabilities, rewards)
