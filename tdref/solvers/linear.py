"""The Bellman equations of states that all lead to one another, solved without subtracting.

With rewards that are not negative, both methods only add, multiply and divide numbers that are not
negative. No digits cancel, so the relative error stays tiny however slowly the chain mixes.
"""

from collections.abc import Generator
from heapq import heapify, heappop, heappush
from operator import truediv
from typing import NamedTuple

from tdref.solvers.precision import EXACT, FLOAT, Number, Precision

MAX_WORK = 5 * 10**8  # steps of elimination in floats, or their equal in time: a minute or two

# Before each step a method yields the work that it foresees, and in the end it returns the values.
Method = Generator[float, None, list[Number]]


class System(NamedTuple):
    """v[i] = rewards[i] + Σ_j rows[i][j] v[j], where rows[i] and exits[i] sum to 1.

    The rows leave out the chance of staying at i, which is whatever the rest leave over.
    """

    rows: list[dict[int, Number]]
    exits: list[Number]
    rewards: list[Number]


def solve_system(system: System, precision: Precision) -> list[Number]:
    """Let both methods take turns, and take the first answer.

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
        later = precision.total(p * values[target] for target, p in rows[state].items())
        values[state] = (values[state] + later) / pivot
    return values


def sweep(system: System, precision: Precision) -> Method:
    """Gauss-Seidel sweeps, with the part that they have not yet added up bounded on both sides.

    Each sweep moves the chain on, and counts the reward that it earns and the chance that it
    exits. Later sweeps only average these two, so the reward earned per exit stays between its
    least and greatest ratio so far. Those meet once the chain has mixed, long before it has exited.
    """
    step = (sum(map(len, system.rows)) + 8 * len(system.rows)) / 2 * _price(1, precision)
    work = 20 * step  # elimination starts ahead, since no useful run of sweeps is shorter
    yield work
    zero = precision.number(0)
    pivots = [precision.total((out, *row.values())) for row, out, _ in zip(*system, strict=True)]
    precision.check_range(pivots)
    rows = [
        [(target, probability / pivot) for target, probability in row.items()]
        for row, pivot in zip(system.rows, pivots, strict=True)
    ]
    # For each state: the latest sweep's reward and chance of exit, and the chance of no exit yet.
    latest = [(zero, zero, zero + 1)] * len(rows)
    fresh = [
        (reward / pivot, out / pivot, zero)
        for reward, out, pivot in zip(system.rewards, system.exits, pivots, strict=True)
    ]
    earned = [zero] * len(rows)
    spread = zero
    while True:
        for state, row in enumerate(rows):
            earn, leave, stay = fresh[state]
            for target, probability in row:
                next_earn, next_leave, next_stay = latest[target]
                earn += probability * next_earn
                leave += probability * next_leave
                stay += probability * next_stay
            latest[state] = earn, leave, stay
            earned[state] += earn
        fresh = [(zero, zero, zero)] * len(rows)
        earning, leaving, staying = zip(*latest, strict=True)
        work += step
        if all(leaving):
            ratios = list(map(truediv, earning, leaving))
            least = min(ratios)
            last_spread, spread = spread, max(ratios) - least
            doubt = 2 * spread / precision.tolerance
            if all(doubt * s <= e + least * s for e, s in zip(earned, staying, strict=True)):
                return [e + least * s for e, s in zip(earned, staying, strict=True)]
            if 10 * spread < 9 * last_spread:
                work -= 0.9 * step  # at this rate sweeps will win, so give them most of the time
        yield work


def _price(sample: Number, precision: Precision) -> float:
    """Roughly how many float operations take as long as one on numbers like `sample`."""
    if precision is FLOAT:
        return 1
    digits = precision.digits or sample.denominator.bit_length()
    return (30 if precision is EXACT else 4) + (digits / 100) ** 2
