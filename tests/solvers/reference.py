"""A slow second opinion: every deterministic policy, by dense algebra on Fractions."""

from fractions import Fraction as F
from itertools import product
from math import inf

from tdref import TERMINAL


class NoValue(Exception):
    """Some policy has an endless loop that gains, or that breaks even without being free."""


def gauss_jordan(matrix, right):
    rows = [[*map(F, row), F(b)] for row, b in zip(matrix, right, strict=True)]
    for i in range(len(rows)):
        j = next(j for j in range(i, len(rows)) if rows[j][i])
        rows[i], rows[j] = rows[j], rows[i]
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for j, row in enumerate(rows):
            if j != i and row[i]:
                rows[j] = [x - row[i] * y for x, y in zip(row, rows[i], strict=True)]
    return [row[-1] for row in rows]


def chain_values(p, r, gamma, silent):
    """Values of the chain p[s][t] with mean rewards r[s]; silent[s] says that s pays nothing."""
    reach = {s: {s, *p[s]} for s in p}
    for middle in p:
        for s in p:
            if middle in reach[s]:
                reach[s] |= reach[middle]
    v = {TERMINAL: 0}
    for s in p if gamma == 1 else ():
        if TERMINAL not in reach[s] and all(s in reach[t] for t in reach[s]):
            loop = sorted(reach[s])
            balance = [[p[i].get(j, 0) - (i == j) for i in loop] for j in loop[1:]]
            shares = gauss_jordan([[1] * len(loop), *balance], [1] + [0] * len(balance))
            if all(silent[t] for t in loop):
                v[s] = 0
            elif sum(share * r[t] for share, t in zip(shares, loop, strict=True)) < 0:
                v |= {t: -inf for t in p if s in reach[t]}
            else:
                raise NoValue
    rest = [s for s in p if s not in v]
    matrix = [[(s == t) - gamma * p[s].get(t, 0) for t in rest] for s in rest]
    return v | dict(zip(rest, gauss_jordan(matrix, [r[s] for s in rest]), strict=True))


def mean_reward(outcomes):
    return sum(p * reward for p, reward, _ in outcomes)


def policy_values(dynamics, policy, gamma, silent=None):
    p = {s: {} for s in dynamics}
    for s, row in dynamics.items():
        for a, outcomes in row.items():
            for chance, _, t in outcomes:
                if policy[s][a] and chance:
                    p[s][t] = p[s].get(t, 0) + policy[s][a] * chance
    r = {s: sum(policy[s][a] * mean_reward(row[a]) for a in row) for s, row in dynamics.items()}
    return chain_values(p, r, gamma, silent or {s: r[s] == 0 for s in r})


def best_values(dynamics, gamma, epsilon=0):
    """The state-by-state best of all ε-greedy policies."""
    candidates = []
    for picks in product(*dynamics.values()):
        policy, silent = {}, {}
        for (s, row), pick in zip(dynamics.items(), picks, strict=True):
            policy[s] = {a: F(epsilon) / len(row) + (1 - epsilon) * (a == pick) for a in row}
            exploring = epsilon * sum(map(mean_reward, row.values()))
            silent[s] = exploring == 0 == (1 - epsilon) * mean_reward(row[pick])
        candidates.append(policy_values(dynamics, policy, gamma, silent))
    return {s: max(v[s] for v in candidates) for s in candidates[0]}


def action_values(dynamics, v, gamma):
    return {
        s: {a: sum(p * (r + gamma * v[t]) for p, r, t in row[a] if p) for a in row}
        for s, row in dynamics.items()
    }


def random_dynamics(rng, most_states=4):
    """A small MDP, rich in what breaks solvers: loops, traps, ties, zeros and long odds."""
    states = list(range(rng.randint(1, most_states)))
    places = states * rng.choice([1, 3]) + [TERMINAL]
    rewards = rng.choice([[0, 0, -1], [0, 0, 0, 0, 1, -1], [-1, -2, -3, 1], [0, -1, -3, F(1, 10)]])
    odds = rng.choice([[1], [1, 2, 0], [1, 10**6], [1, 10**30]])
    prize = rng.choice([0, 1, 7])

    def outcomes():
        weights = [1] + [rng.choice(odds) for _ in range(rng.choice([0, 0, 1, 2]))]
        targets = [rng.choice(places) for _ in weights]
        return [
            (F(w, sum(weights)), rng.choice(rewards) + prize * (t is TERMINAL), t)
            for w, t in zip(weights, targets, strict=True)
        ]

    return {s: {a: outcomes() for a in "abc"[: rng.choice([1, 2, 2, 3])]} for s in states}
