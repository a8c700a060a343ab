"""What an undiscounted episode is worth if it never ends.

A loop is a set of nodes among which some policy can stay for ever (an end component). One that
pays nothing is worth 0, and one that loses on average is worth −∞. Any other is an error.
"""

from collections.abc import Callable, Iterable
from typing import NoReturn

from tdref.solvers.evaluation import Endless
from tdref.solvers.graph import Graph, strong_components
from tdref.solvers.improvement import iterate
from tdref.solvers.model import END
from tdref.solvers.precision import Number

Allowed = Callable[[int, Number, int], bool]  # node, reward, target: may a loop use this edge?

_GAINS = "is unbounded", "earns a positive reward on average"
_BREAKS_EVEN = "is undefined", "has gains and losses that cancel but never stop"


def find_loops(graph: Graph, nodes: Iterable[int], allowed: Allowed) -> list[list[int]]:
    """The largest loops among `nodes` that use allowed edges only, and all loops of one node.

    A chance node's edges must be allowed all together or not at all.
    """
    loops, successors = [], {}
    for node in nodes:
        targets = [target for r, target in graph.moves(node) if allowed(node, r, target)]
        # Setting loops of one node apart lets a whole chain of them be dismissed in one pass.
        successors[node] = [target for target in targets if target != node]
        if node in targets and (graph.weights[node] is None or not successors[node]):
            loops.append([node])

    candidates = [list(successors)]
    while candidates:
        inside = _able_to_stay(graph, candidates.pop(), successors)
        parts = list(strong_components(inside, inside.__getitem__))
        if len(parts) == 1:
            loops += parts
        else:
            candidates += parts
    return loops


def _able_to_stay(
    graph: Graph, nodes: list[int], successors: dict[int, list[int]]
) -> dict[int, list[int]]:
    """The nodes that can keep moving among `nodes`, and the targets by which they can."""
    sources: dict[int, list[int]] = {node: [] for node in nodes}
    ways = {}
    for node in nodes:
        inside = [target for target in successors[node] if target in sources]
        for target in inside:
            sources[target].append(node)
        if graph.weights[node] is None:
            ways[node] = len(inside)
        else:  # chance must be trusted with every one of its targets
            ways[node] = int(0 < len(inside) == len(successors[node]))
    leaving = [node for node in nodes if not ways[node]]
    for node in leaving:
        for source in sources.pop(node):
            ways[source] -= 1
            if ways[source] == 0:
                leaving.append(source)
    return {node: [t for t in successors[node] if t in sources] for node in sources}


def merge_free_loops(graph: Graph, idle: Number) -> None:
    """Turn each loop that pays nothing into one choice: any way out, or `idle` for staying."""
    nodes = [node for node, rewards in enumerate(graph.rewards) if graph.zero in rewards]
    for loop in find_loops(graph, nodes, lambda node, reward, target: not reward):
        members, hub = set(loop), loop[0]
        ways_out = [(idle, END)]
        for node in loop:
            ways_out += [
                (r, target) for r, target in graph.moves(node) if r or target not in members
            ]
            graph.set_choice(node, (graph.zero,), (hub,))
        graph.set_choice(hub, *zip(*ways_out, strict=True))


def mixed_loops(graph: Graph) -> list[list[int]]:
    """The loops that both gain and lose; one that only gains is refused. Merge free loops first."""

    def pays(nodes: Iterable[int], inside: Callable[[int], bool]) -> bool:
        paying = (node for node in nodes if max(graph.rewards[node]) > 0)
        return any(r > 0 and inside(target) for node in paying for r, target in graph.moves(node))

    everywhere = range(len(graph))
    if not pays(everywhere, lambda target: target != END):
        return []
    loops = find_loops(graph, everywhere, lambda node, reward, target: True)
    loops = [loop for loop in loops if pays(loop, set(loop).__contains__)]
    for loop in loops:
        for without_loss in find_loops(graph, loop, lambda node, reward, target: reward >= 0):
            _refuse(graph, without_loss, *_GAINS)
    return loops


def refuse_loops_that_do_not_lose(graph: Graph) -> None:
    """Raise unless every loop loses on average. The graph must be exact, and is used up.

    Let every node quit for nothing. Policy iteration then prefers to go on for ever only where
    that earns a profit, and is indifferent only where it breaks even.
    """
    members = {node: None for loop in mixed_loops(graph) for node in loop}
    for node in range(1, len(graph)):
        moves = [(graph.zero, END)]
        if node in members and graph.weights[node] is None:
            moves += [(r, target) for r, target in graph.moves(node) if target in members]
        elif node in members:
            moves.append((graph.zero, graph.duplicate(node)))
        graph.set_choice(node, *zip(*moves, strict=True))
    try:
        values = iterate(graph, graph.incoming(), [0] * len(graph), 0).values
    except Endless as error:
        _refuse(graph, error.nodes, *_GAINS)

    def is_as_good(node: int, reward: Number, target: int) -> bool:
        return graph.weights[node] is not None or bool(values[node] == reward + values[target])

    for loop in find_loops(graph, range(len(graph)), is_as_good):
        _refuse(graph, loop, *_BREAKS_EVEN)


def _refuse(graph: Graph, loop: list[int], verdict: str, reason: str) -> NoReturn:
    state = graph.model.states[min(node for node in loop if node in graph.model.states)]
    raise ValueError(
        f"with gamma=1 the value of state {state!r} {verdict}: an episode can loop through it "
        f"for ever, and the loop {reason}; use gamma < 1"
    ) from None
