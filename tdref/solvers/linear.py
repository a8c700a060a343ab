"""The Bellman equations of states that all lead to one another, solved without subtracting.

With rewards that are not negative, both methods only add, multiply and divide numbers that are not
negative. No digits cancel, so the relative error stays tiny however slowly the chain mixes.
"""

from collections.abc import Callable, Generator
from heapq import heapify, heappop, heappush
from operator import add, mul, truediv
from typing import NamedTuple

from tdref.solvers.precision import EXACT, FLOAT, Number, Precision

MAX_WORK = 10**9  # multiplications of floats, or their equal in time: a minute or two

# A method yields the work that it expects to have done after its next step, and returns the values.
Method = Generator[float, None, list[Number]]


class System(NamedTuple):
    """v[i] = rewards[i] + Σ_j rows[i][j] v[j], where rows[i] and exits[i] sum to 1.

    The rows leave out the chance of staying at i, which is whatever the rest leave over.
    """

    rows: list[dict[int, Number]]
    exits: list[Number]
    rewards: list[Number]


def solve_system(system: System, precision: Precision) -> list[Number]:
    """Give both methods equal time, and take the first answer.

    Elimination wins on small, thin and slow-mixing chains, and sweeping on large, tangled ones.
    """
    methods = [eliminate(system, precision)]
    if precision is not EXACT:
        methods.append(sweep(system, precision))
    work = [0.0] * len(methods)
    while (least := min(work)) <= MAX_WORK:
        turn = work.index(least)
        try:
            work[turn] = next(methods[turn])
        except StopIteration as done:
            values: list[Number] = done.value
            return values
    advice = ": try exact=False" if precision is EXACT else ""
    raise ValueError(f"too many states lead to one another to solve in a few minutes{advice}")


def eliminate(system: System, precision: Precision) -> Method:
    """Gaussian elimination in the form of Grassmann, Taksar and Heyman, cheapest state first."""
    rows, exits, rewards = [row.copy() for row in system.rows], system.exits[:], system.rewards[:]
    sources: list[dict[int, None]] = [{} for _ in rows]
    for state, row in enumerate(rows):
        for target in row:
            sources[target][state] = None
    queue = [(len(sources[state]) * len(row), state) for state, row in enumerate(rows)]
    heapify(queue)
    eliminated = []
    work = 0.0
    while queue:
        old_cost, state = heappop(queue)
        row = rows[state]
        cost = len(sources[state]) * len(row)
        if cost > old_cost:
            heappush(queue, (cost, state))
            continue
        # The chance of moving on, as a sum: 1 minus the chance of staying would lose its digits.
        pivot = precision.total((exits[state], *row.values()))
        step = cost * _price(pivot, precision)
        work += step
        yield work + step * len(queue) / 3
        eliminated.append((state, pivot))
        for target in row:
            del sources[target][state]
        for source in sources[state]:
            other = rows[source]
            share = other.pop(state) / pivot
            exits[source] += share * exits[state]
            rewards[source] += share * rewards[state]
            for target, probability in row.items():
                if target in other:
                    other[target] += share * probability
                elif target != source:
                    other[target] = share * probability
                    sources[target][source] = None

    precision.check_range(pivot for _, pivot in eliminated)
    values = rewards
    for state, pivot in reversed(eliminated):
        values[state] = (values[state] + _dot(rows[state], values, precision.total)) / pivot
    return values


def sweep(system: System, precision: Precision) -> Method:
    """Gauss-Seidel sweeps, with the part that they have not yet added up bounded on both sides.

    Each sweep moves the chain on, and counts the reward that it earns and the chance that it
    exits. Later sweeps only average these two, so the reward earned per exit stays between its
    least and greatest ratio so far. Those meet once the chain has mixed, long before it has exited.
    """
    rows, total = system.rows, precision.total
    step = (2 * sum(map(len, rows)) + 20 * len(rows)) * _price(1, precision)
    work = 10 * step  # elimination starts ahead, since no useful run of sweeps is shorter
    yield work
    pivots = [total((out, *row.values())) for out, row in zip(system.exits, rows, strict=True)]
    precision.check_range(pivots)
    nothing = [precision.number(0)] * len(rows)

    def move_on(vector: list[Number], fresh: list[Number] = nothing) -> list[Number]:
        for state, row in enumerate(rows):
            vector[state] = (fresh[state] + _dot(row, vector, total)) / pivots[state]
        return vector

    earning = move_on(nothing[:], system.rewards)
    exiting = move_on(nothing[:], system.exits)
    staying = move_on([precision.number(1)] * len(rows))
    earned = earning[:]
    while True:
        if all(exiting):
            ratios = list(map(truediv, earning, exiting))
            least, greatest = min(ratios), max(ratios)
            values = [so_far + least * stay for so_far, stay in zip(earned, staying, strict=True)]
            doubt = (greatest - least) * 10 / precision.tolerance
            if all(doubt * stay <= value for stay, value in zip(staying, values, strict=True)):
                return values
        work += step
        yield work
        earned = list(map(add, earned, move_on(earning)))
        move_on(exiting)
        move_on(staying)


def _dot(row: dict[int, Number], vector: list[Number], total: Callable[..., Number]) -> Number:
    return total(map(mul, row.values(), map(vector.__getitem__, row)))


def _price(sample: Number, precision: Precision) -> float:
    """Roughly how many float operations take as long as one on numbers like `sample`."""
    if precision is FLOAT:
        return 1
    digits = precision.digits or sample.denominator.bit_length()
    return (30 if precision is EXACT else 4) + (digits / 100) ** 2
