"""Which nodes can be sure to reach the end, and a first policy that does."""

from heapq import heappop, heappush

from tdref.solvers.evaluation import Choices
from tdref.solvers.graph import Edge, Graph
from tdref.solvers.model import END


def head_for_the_end(graph: Graph, incoming: list[list[Edge]]) -> tuple[Choices, list[int]]:
    """A policy that takes short and likely ways to the end, and the nodes that have no way."""
    choices = [0] * len(graph)
    distances = [float("inf")] * len(graph)
    distances[END] = 0
    queue = [(0.0, END)]
    while queue:
        distance, node = heappop(queue)
        if distance > distances[node]:
            continue
        for source, position in incoming[node]:
            weights = graph.weights[source]
            tries = 1 if weights is None else 1 / max(float(weights[position]), 1e-9)
            if distance + tries < distances[source]:
                distances[source] = distance + tries
                heappush(queue, (distance + tries, source))
                if weights is None:
                    choices[source] = position
    return choices, [node for node, distance in enumerate(distances) if distance == float("inf")]


def cut_off(graph: Graph, incoming: list[list[Edge]], stuck: list[int]) -> set[int]:
    """Remove the stuck nodes and all that cannot avoid them from the graph; return those."""
    ways = [
        len(targets) - targets.count(node) if graph.weights[node] is None else 1
        for node, targets in enumerate(graph.targets)
    ]
    doomed, queue = set(stuck), stuck[:]
    for node in queue:
        for source, _ in incoming[node]:
            ways[source] -= 1
            if ways[source] == 0 and source not in doomed:
                doomed.add(source)
                queue.append(source)
    for node, targets in enumerate(graph.targets):
        if node in doomed:
            graph.set_choice(node, (graph.zero,), (END,))
        elif not doomed.isdisjoint(targets):
            moves = [
                (reward, target) for reward, target in graph.moves(node) if target not in doomed
            ]
            graph.set_choice(node, *zip(*moves, strict=True))
    return doomed
