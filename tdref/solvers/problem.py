"""From a model to its values, with as many digits as it takes to be sure of them."""

import decimal
import math
from collections.abc import Callable
from operator import add
from typing import Generic

from tdref.arithmetic import Real
from tdref.experience import A, S
from tdref.solvers.ending import cut_off, head_for_the_end
from tdref.solvers.evaluation import Values
from tdref.solvers.graph import Graph
from tdref.solvers.improvement import hidden_loss, iterate
from tdref.solvers.loops import merge_free_loops, mixed_loops, refuse_loops_that_do_not_lose
from tdref.solvers.model import Model
from tdref.solvers.precision import EXACT, FLOAT, LADDER, Imprecise, Number, Precision
from tdref.solvers.solution import Solution


class Problem(Generic[S, A]):
    """The best values of a model, once `restrict` has limited its freedom of choice."""

    def __init__(
        self,
        model: Model[S, A],
        gamma: Real,
        restrict: Callable[[Graph], None] = lambda graph: None,
        idle: Real = 0,
    ) -> None:
        """`idle` is the value of looping for ever without reward at γ = 1."""
        self.model, self.gamma, self.restrict, self.idle = model, gamma, restrict, idle

    def solve(self, exact: bool) -> Solution[S, A]:
        for precision in (EXACT,) if exact else LADDER:
            with decimal.localcontext(precision.context()):
                try:
                    return self._attempt(precision)
                except (Imprecise, OverflowError, ZeroDivisionError):
                    continue
        raise ValueError("rounding could spoil these values even with 3,000 digits: try exact=True")

    def _prepare(self, moves: Graph) -> Graph:
        graph = moves.copy()
        self.restrict(graph)
        if not graph.leak:
            merge_free_loops(graph, graph.precision.mean(self.idle))
        return graph

    def _attempt(self, precision: Precision) -> Solution[S, A]:
        moves = Graph(self.model, self.gamma, precision)
        graph = self._prepare(moves)
        if not graph.leak and mixed_loops(graph):
            refuse_loops_that_do_not_lose(self._prepare(Graph(self.model, 1, EXACT)))

        # Every loop now loses, so a node that cannot be sure to end is worth −∞.
        doomed: set[int] = set()
        while True:
            incoming = graph.incoming()
            choices, stuck = head_for_the_end(graph, incoming)
            if graph.leak or not stuck:
                break
            doomed |= cut_off(graph, incoming, stuck)

        result = iterate(graph, incoming, choices, precision.tolerance)
        values = result.values
        if precision is not EXACT:
            values = _certified(graph, result, hidden_loss(graph, incoming, choices, result))
        return self._solution(moves, values, doomed)

    def _solution(self, moves: Graph, values: list[Number], doomed: set[int]) -> Solution[S, A]:
        model, precision = self.model, moves.precision
        ahead = [moves.gamma * value for value in values]
        reported = precision.report(values)
        for node in doomed:
            reported[node] = -math.inf
        q = {}
        for node, state in model.states.items():
            targets = moves.targets[node]
            row = precision.report(map(add, moves.rewards[node], map(ahead.__getitem__, targets)))
            if doomed:
                row = [-math.inf if t in doomed else v for v, t in zip(row, targets, strict=True)]
            if precision is not EXACT:
                row = _with_ties_restored(row)
            q[state] = dict(zip(model.actions[node], row, strict=True))
        v = {state: reported[node] for node, state in model.states.items()}
        return Solution(v, q, reported[model.start])


def _with_ties_restored(row: list[Real]) -> list[Real]:
    """Undo rounding among the best actions: it could make a greedy policy walk in a circle."""
    best = max(row)
    as_good = best - 10 * FLOAT.tolerance * abs(best)
    return [best if value >= as_good else value for value in row]


def _certified(graph: Graph, result: Values, hidden: list[Number]) -> list[Number]:
    """The values, if each is within 1e-9 of the truth, relatively."""
    values = result.values
    rounding = graph.precision.tolerance * (1 + len(graph) // 1000)  # it adds up along a chain
    errors = [rounding * size + loss for size, loss in zip(result.sizes, hidden, strict=True)]
    unsure = [node for node, error in enumerate(errors) if error * 10**9 > abs(values[node])]
    if unsure:
        # No number of digits proves that gains and losses cancel to exactly zero.
        smallest = min(abs(reward) for rewards in graph.rewards for reward in rewards if reward)
        for node in unsure:
            if errors[node] * 10**40 > min(smallest, 1):
                raise Imprecise
            if abs(values[node]) <= errors[node]:
                values[node] = graph.zero
    return values
