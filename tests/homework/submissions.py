"""Right answers written for these tests, and ways to vary and check them."""

import json
import random
from textwrap import dedent

from tdref.homework import check_submission
from tdref.homework.driving.session import record
from tdref.homework.judging.verdict import judge
from tdref.homework.loading.loader import Loader
from tdref.homework.loading.program import open_program
from tdref.homework.planning import plan_tasks

HELPERS = """\
import random


def best(row):
    return row.index(max(row))


def pick(row, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(row))
    return best(row)


def weights(row, epsilon):
    return [epsilon / len(row) + (1 - epsilon) * (a == best(row)) for a in range(len(row))]


def dot(p, row):
    return sum(x * y for x, y in zip(p, row))


def blank(env):
    return [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]


"""

_CONTROL = """\
def NAME(env, episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    Q = blank(env)
    for k in range(episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = pick(Q[s2], epsilon)
            ahead = 0.0 if terminated else AHEAD
            target = r + gamma * ahead
            Q[s][a] += alpha * (target - Q[s][a])
            if terminated or truncated:
                break
            s, a = s2, a2
    return Q
"""

_DOUBLE = """\
def NAME(env, episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    Q1, Q2 = blank(env), blank(env)
    for k in range(episodes):
        s, _ = env.reset()
        while True:
            a = pick([x + y for x, y in zip(Q1[s], Q2[s])], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            for own, other in [(Q1, Q2) if random.random() < 0.5 else (Q2, Q1)]:
                ahead = 0.0 if terminated else AHEAD
                own[s][a] += alpha * (r + gamma * ahead - own[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q1, Q2
"""

_PREDICTION = """\
def NAME(env, policy, behavior_policy, episodes, alpha=0.5, gamma=1.0):
    V = [0.0] * env.observation_space.n
    for k in range(episodes):
        s, done = env.reset(), False
        while not done:
            a = random.choices(range(env.action_space.n), behavior_policy[s])[0]
            s2, r, done, _ = env.step(a)
            rho = policy[s][a] / behavior_policy[s][a]
            target = r if done else r + gamma * V[s2]
            V[s] += alpha * rho * (target - V[s])
            s = s2
    return V
"""

_MONTE_CARLO = """\
def NAME(env, episodes, gamma=1.0, SETTING):
    Q, C = blank(env), blank(env)
    for k in range(episodes):
        s, done, steps = env.reset(), False, []
        while not done:
            a = CHOICE
            s2, r, done, _ = env.step(a)
            steps.append((s, a, r))
            s = s2
        G, W = 0.0, 1.0
        for t in reversed(range(len(steps))):
            s, a, r = steps[t]
            G = r + gamma * G
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            MORE
    return Q
"""

_MC_PREDICTION = """\
def mc_prediction(env, policy, episodes, gamma=1.0):
    returns = {}
    for k in range(episodes):
        s, done, steps = env.reset(), False, []
        while not done:
            s2, r, done, _ = env.step(policy(s))
            steps.append((s, r))
            s = s2
        for t, (s, _) in enumerate(steps):
            G = sum(gamma**i * r for i, (_, r) in enumerate(steps[t:]))
            returns.setdefault(s, []).append(G)
    return {s: sum(seen) / len(seen) for s, seen in returns.items()}
"""


def edited(text, *changes):
    """Apply (old, new, old, new, ...); each old text must be there."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


_BODIES = {
    "td0": edited(
        _PREDICTION,
        *("policy, behavior_policy", "policy", "behavior_policy[s])", "policy[s])"),
        *("            rho = policy[s][a] / behavior_policy[s][a]\n", "", "rho * ", ""),
    ),
    "off_policy_td0": _PREDICTION,
    "mc_prediction": _MC_PREDICTION,
    "mc_control": edited(
        _MONTE_CARLO, "SETTING", "epsilon=0.1", "CHOICE", "pick(Q[s], epsilon)", "MORE", "continue"
    ),
    "off_policy_mc_control": edited(
        _MONTE_CARLO,
        *("SETTING", "b=None", "CHOICE", "random.choices(range(env.nA), b(s))[0]"),
        *("MORE", "if a != best(Q[s]):\n                break\n            W = W / b(s)[a]"),
    ),
    "sarsa": edited(_CONTROL, "AHEAD", "Q[s2][a2]"),
    "q_learning": edited(_CONTROL, "AHEAD", "max(Q[s2])"),
    "expected_sarsa": edited(_CONTROL, "AHEAD", "dot(weights(Q[s2], epsilon), Q[s2])"),
    "double_q_learning": edited(_DOUBLE, "AHEAD", "other[s2][best(own[s2])]"),
    "double_expected_sarsa": edited(_DOUBLE, "AHEAD", "dot(weights(own[s2], epsilon), other[s2])"),
}


def answer(algorithm, *changes):
    """The right answer for an algorithm, with any changes made to its text."""
    return edited(HELPERS + _BODIES[algorithm].replace("NAME", algorithm), *changes)


def notebook(*cells):
    """The JSON of a notebook whose first cell is Markdown."""
    code = [{"cell_type": "code", "source": dedent(c).splitlines(keepends=True)} for c in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Lab"}, *code]})


def write(folder, text, name="work.py"):
    path = folder / name
    path.write_text(dedent(text), encoding="utf-8")
    return path


def check(folder, text, name="work.py", **options):
    """Check a submission that holds one answer, as the command does."""
    (result,) = check_submission(write(folder, text, name), **options)
    return result


def finding(folder, text, seed=0):
    """Judge a well-behaved submission without the cost of a child process."""
    program = open_program(write(folder, text))
    (task,) = plan_tasks(program, [])
    random.seed(seed)  # as the child does
    return judge(record(Loader(program), task.work, seed, 3.0), task.subject.claims)
