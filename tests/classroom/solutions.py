"""Fill in a starter as a student would, by its instructions alone."""

import re
from textwrap import indent

from tdref.homework import ALGORITHMS

HELPERS = """
import random

def odds(values, epsilon):
    best = values.index(max(values))
    return [epsilon / len(values) + (1 - epsilon) * (a == best) for a in range(len(values))]

def draw(probabilities):
    return random.choices(range(len(probabilities)), probabilities)[0]

def dot(xs, ys):
    return sum(x * y for x, y in zip(xs, ys))

def steps(env, act):
    (s, _), over = env.reset(), False
    while not over:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        yield s, a, r, s2, not terminated
        s, over = s2, terminated or truncated
"""

_ON_Q = "lambda s: draw(odds(Q[s], epsilon))"
_BEHAVE = "lambda s: draw(behavior_policy(s))"
_CONTROL = f"""
for s, a, r, s2, live in steps(env, {_ON_Q}):
    Q[s][a] += alpha * (r + gamma * live * %s - Q[s][a])
"""
_DOUBLE = """
act = lambda s: draw(odds([x + y for x, y in zip(Q1[s], Q2[s])], epsilon))
for s, a, r, s2, live in steps(env, act):
    A, B = random.sample([Q1, Q2], 2)
    A[s][a] += alpha * (r + gamma * live * dot(odds(A[s2], %s), B[s2]) - A[s][a])
"""
_RETURNS = """
G, W = 0, 1
for s, a, r, s2, live in reversed(list(steps(env, %s))):
    G = r + gamma * G
    seen[%s] = n = seen.get(%s, 0) + W
    %s += W / n * (G - %s)
"""

EPISODES = {
    "td0": """
for s, a, r, s2, live in steps(env, policy):
    V[s] += alpha * (r + gamma * live * V[s2] - V[s])
""",
    "off_policy_td0": f"""
for s, a, r, s2, live in steps(env, {_BEHAVE}):
    V[s] += alpha * target_policy(s)[a] / behavior_policy(s)[a] * (r + gamma * live * V[s2] - V[s])
""",
    "mc_prediction": _RETURNS % ("policy", "s", "s", "V[s]", "V[s]"),
    "mc_control": _RETURNS % (_ON_Q, "s, a", "(s, a)", "Q[s][a]", "Q[s][a]"),
    "off_policy_mc_control": _RETURNS % (_BEHAVE, "s, a", "(s, a)", "Q[s][a]", "Q[s][a]")
    + "    if a != Q[s].index(max(Q[s])):\n        break\n    W /= behavior_policy(s)[a]\n",
    "sarsa": """
(s, _), over = env.reset(), False
a = draw(odds(Q[s], epsilon))
while not over:
    s2, r, terminated, truncated, _ = env.step(a)
    a2 = draw(odds(Q[s2], epsilon))
    Q[s][a] += alpha * (r + gamma * (not terminated) * Q[s2][a2] - Q[s][a])
    s, a, over = s2, a2, terminated or truncated
""",
    "q_learning": _CONTROL % "max(Q[s2])",
    "expected_sarsa": _CONTROL % "dot(odds(Q[s2], epsilon), Q[s2])",
    "double_q_learning": _DOUBLE % "0",
    "double_expected_sarsa": _DOUBLE % "epsilon",
}


def filled_in(starter):
    """Replace the blank of each function that is named after an algorithm."""
    functions = re.split(r"(?m)^(?=def )", starter)
    for index, function in enumerate(functions):
        name = function.removeprefix("def ").partition("(")[0]
        if name in ALGORITHMS:
            seen = "    seen = {}\n" if "mc_" in name else ""
            function = function.replace("    for _ in", seen + "    for _ in")
            episode = indent(EPISODES[name].strip("\n"), " " * 8)
            functions[index] = re.sub(r" +raise NotImplementedError.*", episode, function)
    return "".join(functions) + HELPERS
