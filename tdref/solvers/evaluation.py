"""Policy evaluation on a graph, one strongly connected component at a time."""

from collections.abc import Sequence
from operator import add, mul, sub
from typing import NamedTuple

from tdref.solvers.graph import Graph, strong_components
from tdref.solvers.linear import System, solve_system
from tdref.solvers.model import END
from tdref.solvers.precision import Imprecise, Number

Choices = list[int]  # a policy: for each choice node, the position of the move that it makes


class Endless(Imprecise):
    """The policy never leaves `nodes`. Unless they earn a profit, only rounding leads there."""

    def __init__(self, nodes: list[int]) -> None:
        self.nodes = nodes


class Values(NamedTuple):
    """Each node's gains minus its losses, and their sum, in proportion to which it is rounded."""

    values: list[Number]
    sizes: list[Number]


def evaluate_choices(graph: Graph, choices: Choices) -> Values:
    """The value of every node under a policy that is sure to end."""
    chain = _Chain(graph, choices)
    zero = graph.zero
    gains = chain.expected_total([reward if reward > 0 else zero for reward in chain.rewards])
    losses = chain.expected_total([-reward if reward < 0 else zero for reward in chain.rewards])
    sizes = list(map(add, gains, losses))
    graph.precision.check_range(filter(None, sizes))
    return Values(list(map(sub, gains, losses)), sizes)


class _Chain:
    """The Markov chain that is left of a graph once every choice is made."""

    def __init__(self, graph: Graph, choices: Choices) -> None:
        self.precision, self.zero = graph.precision, graph.zero
        self.rewards = [rewards[i] for rewards, i in zip(graph.rewards, choices, strict=True)]
        self.targets = graph.targets[:]
        self.weights: list[Sequence[Number]] = []
        discounted = graph.gamma, graph.leak
        for node, weights in enumerate(graph.weights):
            if weights is None:
                self.targets[node] = graph.targets[node][choices[node]], END
            self.weights.append(discounted if weights is None else weights)
        self.components = list(strong_components(range(len(graph)), self.targets.__getitem__))

    def expected_total(self, rewards: list[Number]) -> list[Number]:
        """Each node's expected sum of these rewards, none of which is negative."""
        if not any(rewards):
            return rewards
        values = [self.zero] * len(rewards)
        value_of, total = values.__getitem__, self.precision.total
        for component in self.components:
            # What the component leads to is solved already, and its own values are still zero.
            node = component[0]
            targets = self.targets[node]
            if len(component) == 1 and node not in targets:
                later = total(map(mul, self.weights[node], map(value_of, targets)))
                values[node] = rewards[node] + later
            else:
                component = component[::-1]  # sweeps go faster against the flow
                solved = solve_system(self._system(component, rewards, values), self.precision)
                for node, value in zip(component, solved, strict=True):
                    values[node] = value
        return values

    def _system(self, component: list[int], rewards: list[Number], values: list[Number]) -> System:
        place = {node: index for index, node in enumerate(component)}
        system = System([], [], [])
        for node in component:
            row: dict[int, Number] = {}
            out, reward = self.zero, rewards[node]
            for weight, target in zip(self.weights[node], self.targets[node], strict=True):
                if target not in place:
                    out += weight
                    reward += weight * values[target]
                elif target != node:
                    index = place[target]
                    row[index] = row[index] + weight if index in row else weight
            system.rows.append(row)
            system.exits.append(out)
            system.rewards.append(reward)
        if not any(system.exits):
            raise Endless(component)
        return system
