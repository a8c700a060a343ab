"""Policy iteration, and a bound on what rounding can have hidden from it."""

from heapq import heapify, heappop, heappush
from operator import add

from tdref.solvers.evaluation import Choices, Values, evaluate_choices
from tdref.solvers.graph import Edge, Graph
from tdref.solvers.precision import Imprecise, Number


def iterate(graph: Graph, incoming: list[list[Edge]], choices: Choices, doubt: Number) -> Values:
    """Improve `choices` in place until no move is better by more than `doubt`, relatively.

    It starts from a policy that is sure to end, and every policy on the way is then sure to end.
    """
    tried = set()
    while (policy := tuple(choices)) not in tried:
        tried.add(policy)
        result = evaluate_choices(graph, choices)
        if not _improve(graph, incoming, choices, *_bounds(result, doubt)):
            return result
    raise Imprecise  # only rounding can lead back to an earlier policy


def hidden_loss(
    graph: Graph, incoming: list[list[Edge]], choices: Choices, result: Values
) -> list[Number]:
    """For each node, the most by which a better policy could beat `result`.

    A gain too small to see can add up over a very long episode. So pay each move the most that
    it could be gaining, and find the policy that collects the most of that.
    """
    tolerance = graph.precision.tolerance
    lower, upper = _bounds(result, 2 * tolerance)
    ahead = [graph.gamma * value for value in upper]
    doubts = graph.copy()
    tied = False
    for node, floor in enumerate(lower):
        if graph.weights[node] is None:
            returns = map(add, graph.rewards[node], map(ahead.__getitem__, graph.targets[node]))
            gains = doubts.rewards[node] = [value - floor for value in returns]
            tied = tied or sum(gain > 0 for gain in gains) > (gains[choices[node]] > 0)
        else:
            doubts.rewards[node] = (graph.zero,)
    if not tied:
        return [graph.zero] * len(graph)
    # Each step is overpaid, which leaves room for this search to be a rough one.
    return iterate(doubts, incoming, choices[:], tolerance * 10**8).values


def _bounds(result: Values, doubt: Number) -> tuple[list[Number], list[Number]]:
    pairs = list(zip(*result, strict=True))
    return [v - doubt * size for v, size in pairs], [v + doubt * size for v, size in pairs]


def _improve(
    graph: Graph,
    incoming: list[list[Edge]],
    choices: Choices,
    lower: list[Number],
    to_beat: list[Number],
) -> bool:
    """Switch to the moves that are surely better; say whether there were any.

    Each gain is passed back at once to the nodes that lead there, highest value first, as in
    Dijkstra's algorithm. Otherwise news would travel one step per evaluation.
    """
    gamma, rewards = graph.gamma, graph.rewards
    ahead = [gamma * value for value in lower]
    raised = {}
    for node in graph.choices():
        returns = list(map(add, rewards[node], map(ahead.__getitem__, graph.targets[node])))
        if (best := max(returns)) > to_beat[node]:
            raised[node] = to_beat[node] = best
            choices[node] = returns.index(best)

    queue = [(-value, node) for node, value in raised.items()]
    heapify(queue)
    passed_on = set()
    while queue:
        _, node = heappop(queue)
        if node in passed_on:
            continue
        passed_on.add(node)
        value = raised[node]
        for source, position in incoming[node]:
            if (weights := graph.weights[source]) is not None:
                if source not in raised:
                    raised[source] = lower[source]
                    heappush(queue, (-lower[source], source))
                raised[source] += weights[position] * (value - lower[node])
            elif (offer := rewards[source][position] + gamma * value) > to_beat[source]:
                raised[source] = to_beat[source] = offer
                choices[source] = position
                heappush(queue, (-offer, source))
    return bool(raised)
