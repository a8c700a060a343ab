"""The text of a homework file for students to fill in."""

from collections.abc import Sequence
from textwrap import fill, indent
from typing import NamedTuple

from tdref.homework.algorithms import TITLES
from tdref.homework.results import Expectation

_HEADER = '''"""Homework: replace each `raise NotImplementedError` with your code.

`env` follows the Gymnasium API. States and actions are whole numbers, counted from 0:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

An episode is over when it has `terminated`, and then the next state is worth 0, or when a time
limit has `truncated` it, and then the next state keeps its value.
"""
'''

_TABLES = {
    "V": "V = [0.0] * env.observation_space.n",
    **{
        name: f"{name} = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]"
        for name in ("Q", "Q1", "Q2")
    },
}


class _Task(NamedTuple):
    parameters: str
    tables: tuple[str, ...]
    instructions: str


_CONTROL = "num_episodes, alpha, gamma, epsilon"
_ON_Q = "Act epsilon-greedily on Q."
_ON_BOTH = "Act epsilon-greedily on Q1 + Q2. At each step a fair coin picks the table to update."
_POLICY = "`policy(state)` gives the action to take."
_TASKS = {
    "td0": _Task("policy, num_episodes, alpha, gamma", ("V",), f"Equation (6.2). {_POLICY}"),
    "off_policy_td0": _Task(
        "target_policy, behavior_policy, num_episodes, alpha, gamma",
        ("V",),
        "Exercise 6.7. Each policy takes a state and gives a list of the actions' probabilities. "
        "Act by `behavior_policy`, and learn the values of `target_policy`.",
    ),
    "mc_prediction": _Task(
        "policy, num_episodes, gamma",
        ("V",),
        f"Section 5.1. {_POLICY} Average the returns, of first visits or of all.",
    ),
    "mc_control": _Task(
        "num_episodes, gamma, epsilon",
        ("Q",),
        f"Section 5.4. {_ON_Q} Average the returns, of first visits or of all.",
    ),
    "off_policy_mc_control": _Task(
        "behavior_policy, num_episodes, gamma",
        ("Q",),
        "Section 5.7. `behavior_policy(state)` gives a list of the actions' probabilities. "
        "Act by it, and learn the greedy policy's values by weighted importance sampling.",
    ),
    "sarsa": _Task(_CONTROL, ("Q",), f"Equation (6.7). {_ON_Q}"),
    "q_learning": _Task(_CONTROL, ("Q",), f"Equation (6.8). {_ON_Q}"),
    "expected_sarsa": _Task(
        _CONTROL, ("Q",), f"Equation (6.9). {_ON_Q} Take the expectation under that same policy."
    ),
    "double_q_learning": _Task(_CONTROL, ("Q1", "Q2"), f"Equation (6.10). {_ON_BOTH}"),
    "double_expected_sarsa": _Task(
        _CONTROL,
        ("Q1", "Q2"),
        f"Exercise 6.13. {_ON_BOTH} The target policy is epsilon-greedy on that table.",
    ),
}


def starter(wanted: Sequence[Expectation]) -> str:
    """One unfinished function for each algorithm, in ASCII and with no imports."""
    return "\n\n".join([_HEADER, *map(_function, wanted)])


def _function(wanted: Expectation) -> str:
    task = _TASKS[wanted.algorithm]
    title = TITLES[wanted.algorithm]
    body = [
        f'"""{title[0].upper()}{title[1:]}, as in Sutton & Barto.',
        "",
        fill(task.instructions, 92),
        '"""',
        *(_TABLES[name] for name in task.tables),
        "for _ in range(num_episodes):",
        "    raise NotImplementedError  # Play one episode, and learn from it.",
        f"return {', '.join(task.tables)}",
    ]
    signature = f"def {wanted.entry or wanted.algorithm}(env, {task.parameters}):"
    return signature + "\n" + indent("\n".join(body), "    ") + "\n"
