"""An environment's dynamics, read once, checked and numbered, in the environment's own numbers."""

from collections.abc import Hashable, Sequence
from typing import Any, Generic

from tdref.arithmetic import Real
from tdref.environment import Environment, check_size
from tdref.experience import TERMINAL, A, S
from tdref.outcomes import OutcomeReader, split_starts, sure_outcome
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
        self.lotteries: dict[int, int] = {}  # node: position in `distributions`
        self._nodes = _Numbering()
        self._lottery_of: dict[Hashable, int] = {}
        self._reader = OutcomeReader(self._move)
        self.distributions = self._reader.distributions

        # The default states() would only make the walk that is made below.
        if type(env).states is not Environment.states:
            for state in env.states():
                self._nodes[state]
        starts = [(p, 0, state) for p, state in zip(*split_starts(env.starts()), strict=True)]
        _, self.start = self._reader.prepare("the start states", starts)
        self._read(env)
        self.size = self._nodes.size

    def _read(self, env: Environment[S, A]) -> None:
        nodes = self._nodes
        for state in nodes.states:  # which grows as states are found
            node = nodes[state]
            self.states[node] = state
            self.actions[node] = ordered_actions(state, env.actions(state))
            rewards: list[Real | Gamble] = []
            targets = []
            for action in self.actions[node]:
                outcomes = env.outcomes(state, action)
                if sure := sure_outcome(outcomes):
                    rewards.append(sure[0])
                    targets.append(nodes[sure[1]])
                else:
                    reward, target = self._reader.read(state, action, outcomes)
                    rewards.append(reward)
                    targets.append(target)
            self.rewards[node], self.targets[node] = rewards, targets

    def _move(
        self, which: int, rewards: Sequence[Real], states: Sequence[Any]
    ) -> tuple[Real | Gamble, int]:
        targets = tuple(map(self._nodes.__getitem__, states))
        node = targets[0] if len(targets) == 1 else self._lottery_of.get((which, targets))
        if node is None:
            node = self._lottery_of[which, targets] = self._nodes.new_node()
            self.lotteries[node], self.targets[node] = which, targets
        return gamble(self.distributions[which], rewards), node

    def count_random_rewards(self) -> int:
        """How many terms the mean rewards take to add up."""
        rewards = (reward for row in self.rewards.values() for reward in row)
        return sum(len(reward.rewards) for reward in rewards if isinstance(reward, Gamble))


def gamble(probabilities: Sequence[Real], rewards: Sequence[Real | Gamble]) -> Real | Gamble:
    """A random reward or, if it is always the same, just that reward."""
    if rewards.count(rewards[0]) == len(rewards):
        return rewards[0]
    return Gamble(probabilities, rewards)
