"""The one form of problem that is solved: a graph of choice nodes and chance nodes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import Any

from tdref.arithmetic import Real
from tdref.solvers.model import END, Model, gamble
from tdref.solvers.precision import EXACT, Number, Precision, as_fraction

MAX_EXACT_TERMS = 1_000_000

Edge = tuple[int, int]  # a node, and a position in its list of targets


class Graph:
    """Nodes whose values are defined by one of two equations, with v(END) = 0.

    A choice node has no weights:  v = max_i (rewards[i] + γ v(targets[i])).
    A chance node has one reward:  v = rewards[0] + Σ_i weights[i] v(targets[i]).
    """

    def __init__(self, model: Model[Any, Any], gamma: Real, precision: Precision) -> None:
        """Make a choice node of each state, and a chance node of each lottery."""
        if precision is EXACT and model.count_random_rewards() > MAX_EXACT_TERMS:
            raise ValueError(
                f"over {MAX_EXACT_TERMS:,} outcomes have random rewards, too many for the "
                "fractions that exact=True needs, as does gamma=1 where a loop both gains and loses"
            )
        self.model = model
        self.precision = precision
        self.zero = precision.number(0)
        # Discounting is a chance of 1 − γ that the episode ends.
        self.gamma = precision.number(gamma)
        self.leak = precision.mean(1 - as_fraction(gamma))
        self.targets: list[Sequence[int]] = [()] * model.size
        self.rewards: list[Sequence[Number]] = [(self.zero,)] * model.size
        self.weights: list[Sequence[Number] | None] = [()] * model.size
        for node, rewards in model.rewards.items():
            self.set_choice(node, precision.means(rewards), model.targets[node])
        weights = list(map(precision.weights, model.distributions))
        for node, which in model.lotteries.items():
            self.set_chance(node, self.zero, weights[which], model.targets[node])

    def __len__(self) -> int:
        return len(self.targets)

    def copy(self) -> "Graph":
        """A graph whose nodes can be replaced without changing this one."""
        twin = copy(self)
        twin.targets, twin.rewards, twin.weights = self.targets[:], self.rewards[:], self.weights[:]
        return twin

    def set_choice(self, node: int, rewards: Sequence[Number], targets: Sequence[int]) -> None:
        self.rewards[node], self.weights[node], self.targets[node] = rewards, None, targets

    def set_chance(
        self, node: int, reward: Number, weights: Sequence[Number], targets: Sequence[int]
    ) -> None:
        self.rewards[node], self.weights[node], self.targets[node] = (reward,), weights, targets

    def duplicate(self, node: int) -> int:
        """Add a node with the same equation as this one."""
        self.rewards.append(self.rewards[node])
        self.weights.append(self.weights[node])
        self.targets.append(self.targets[node])
        return len(self) - 1

    def act_at_random(self, node: int, probabilities: Sequence[Real], choose: Real = 0) -> None:
        """Make a state act in these proportions, except with probability `choose`."""
        shares, rewards, targets = [], [], []
        moves = zip(probabilities, self.model.rewards[node], self.targets[node], strict=True)
        for probability, reward, target in moves:
            if probability:
                shares.append(probability)
                rewards.append(reward)
                targets.append(target)
        weights = self.precision.weights(shares)
        reward = self.precision.mean(gamble(shares, rewards))
        if self.leak:
            weights, targets = [*(self.gamma * w for w in weights), self.leak], [*targets, END]
        if choose:
            random = self.precision.mean(1 - choose)
            reward *= random
            weights = [*(random * w for w in weights), self.precision.number(choose)]
            targets.append(self.duplicate(node))
        self.set_chance(node, reward, weights, targets)

    def choices(self) -> list[int]:
        """The nodes that have a choice to make."""
        return [node for node, weights in enumerate(self.weights) if weights is None]

    def moves(self, node: int) -> Iterator[tuple[Number, int]]:
        """The (reward, target) of each edge from a node of either kind."""
        rewards, targets = self.rewards[node], self.targets[node]
        if self.weights[node] is None:
            return zip(rewards, targets, strict=True)
        return ((rewards[0], target) for target in targets)

    def incoming(self) -> list[list[Edge]]:
        """For each node, the edges that lead to it."""
        edges: list[list[Edge]] = [[] for _ in self.targets]
        for node, targets in enumerate(self.targets):
            for position, target in enumerate(targets):
                edges[target].append((node, position))
        return edges


def strong_components(
    nodes: Iterable[int], successors: Callable[[int], Iterable[int]]
) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all those that it leads to."""
    finished = float("inf")
    low: dict[int, float] = {}
    stack: list[int] = []
    for root in nodes:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]  # in place of recursion, which has a limit
        while path:
            node, depth, remaining = path[-1]
            for target in remaining:
                if target not in low:
                    low[target] = len(stack)
                    path.append((target, len(stack), iter(successors(target))))
                    stack.append(target)
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                path.pop()
                if low[node] == depth:
                    component = stack[depth:]
                    del stack[depth:]
                    for member in component:
                        low[member] = finished
                    yield component
                elif low[node] < low[parent := path[-1][0]]:
                    low[parent] = low[node]
