"""Mistakes in what a TD update looks at: the next state's value, and the entry that it moves."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import add
from statistics import fmean

from tdref.experience import discounted_returns
from tdref.homework.algorithms import ALGORITHMS, DOUBLE, EXPECTED, TD, TD_CONTROL
from tdref.homework.catalogue.mistake import Change, Mistake
from tdref.homework.updates import Update, Values, best_actions

Weights = Callable[[float, int], tuple[float, float]]
"""From ε and the number of actions, the weights of the best action and of each other one."""


def _any_next_action(u: Update) -> list[Update]:
    return [u._replace(next_action=action) for action in range(len(u.row))]


def _guides_at_current_state(u: Update) -> list[Values]:
    table, state, _ = u.key
    own = u.rows(table, state)
    if u.algorithm != "double_expected_sarsa":
        return [own]
    return [own, tuple(map(add, own, u.rows(1 - table, state)))]


def _row_at_current_state(u: Update) -> list[Update]:
    table, state, _ = u.key
    row = u.rows(1 - table if u.algorithm in DOUBLE else table, state)
    seen = [u._replace(row=row, guide=guide) for guide in _guides_at_current_state(u)]
    unseen_action = u.algorithm == "sarsa" and u.step.terminated
    return _any_next_action(seen[0]) if unseen_action else seen


def _choice_at_current_state(u: Update) -> list[Update]:
    guides = _guides_at_current_state(u)
    if u.algorithm == "q_learning":
        return [u.worth(u.row[action]) for action in best_actions(guides[0])]
    return [u._replace(guide=guide) for guide in guides]


def _any_action_credited(u: Update) -> Iterator[Update]:
    table, state, _ = u.key
    for action, old in enumerate(u.rows(table, state)):
        yield u._replace(key=(table, state, action), old=old)


def _error_added_elsewhere(u: Update) -> Iterator[Update]:
    for credited in _any_action_credited(u):
        yield credited._replace(reward=u.reward + credited.old - u.old)


def _weighted(weights: Weights, u: Update) -> Iterator[Update]:
    """Give the best action's weight to one best action, or to each, or shared among them."""
    best, other = weights(u.epsilon, len(u.row))
    tied = best_actions(u.guide)
    rest = other * sum(u.row)
    for action in tied:
        yield u.worth(rest + (best - other) * u.row[action])
    yield u.worth(rest + (best - other) * sum(u.row[action] for action in tied))
    yield u.worth(rest + (best - other) * fmean(u.row[action] for action in tied))
    yield u.worth(rest + (best / len(tied) - other) * sum(u.row[action] for action in tied))


_WRONG_WEIGHTS: tuple[Weights, ...] = (
    lambda eps, n: (1 - eps, eps / n),
    lambda eps, n: (1 - eps, eps),
    lambda eps, n: (1 - eps, 0),
    lambda eps, n: (1, eps / n),
    lambda eps, n: (1, eps),
    lambda eps, n: (1 + eps / n, eps / n),
    lambda eps, n: (1 - eps / n, eps / n),
    lambda eps, n: (1 - eps + eps / n, eps / n),  # wrong only where each tied action gets it
    lambda eps, n: (1 - eps + eps / n, eps),
    lambda eps, n: (1 - eps + eps / n, eps / (n - 1)),
    lambda eps, n: (1 - eps + eps / n, 0),
    lambda eps, n: (1 - eps + eps / (n - 1), eps / (n - 1)),
    lambda eps, n: (1 - eps + 2 * eps / n, eps / n),
    lambda eps, n: (1 - eps - eps / n, eps / n),
    lambda eps, n: (1, 1),
)

MISTAKES = (
    Mistake(
        "next-action-resampled",
        "Sarsa's A′ is not the action that is then taken.",
        "Sarsa learns from the action that it really takes next. Choose A′ once, use it in the "
        "update, and carry it into the next step.",
        ("sarsa",),
        "notes/sarsa.md",
        (Change(sees=_any_next_action),),
        loose=True,
    ),
    Mistake(
        "target-from-current-state",
        "Reads the next value, or picks the next action, at S and not at S′.",
        "The target estimates what follows the move, so everything in it is read from the state "
        "that the move led to.",
        TD,
        "notes/td0.md",
        (Change(sees=_row_at_current_state), Change(sees=_choice_at_current_state)),
    ),
    Mistake(
        "max-starts-at-zero",
        "Finds the max with a running best that starts at 0.",
        "Where every action has a negative value, this gives 0, which is none of them. "
        "Start from the first value, or from minus infinity.",
        ("q_learning", "double_q_learning"),
        "notes/q-learning.md",
        (
            Change(
                sees=lambda u: [
                    u.worth(0.0) if max(u.guide) <= 0 else u,
                    *[u] * (max(u.guide) == 0),
                ]
            ),
            Change(sees=lambda u: [u.worth(u.row[0]) if max(u.guide) <= 0 else u]),
        ),
    ),
    Mistake(
        "argmax-for-max",
        "Uses the number of the best action in place of its value.",
        "`argmax` says which action is best, and `max` says what it is worth; the target needs "
        "the worth. On a dict, `max(row)` gives the largest key: use `max(row.values())`.",
        ("sarsa", "q_learning", "double_q_learning"),
        "notes/q-learning.md",
        (
            Change(sees=lambda u: [u.worth(action) for action in best_actions(u.guide)]),
            Change(sees=lambda u: [u.worth(action) for action in best_actions(u.row)]),
            Change(sees=lambda u: [u.worth(len(u.row) - 1)]),
            Change(sees=lambda u: [u.worth(u.next_action or 0)]),
        ),
    ),
    Mistake(
        "terminal-update-skipped",
        "Leaves the loop before the last update.",
        "The move that ends an episode has a reward too, often the only one. Update first, and "
        "test for the end afterwards.",
        ALGORITHMS,
        "notes/td0.md",
        (
            Change(
                sees=lambda u: [u._replace(alpha=0.0) if u.step.terminated else u],
                returns=lambda rewards, gamma: [
                    *map(float, discounted_returns(rewards[:-1], gamma)),
                    0.0,
                ],
                visits=lambda keys, times: [t for t in times if t < len(keys) - 1],
            ),
            Change(visits=lambda keys, times: [t for t in times if t < len(keys) - 1]),
        ),
    ),
    Mistake(
        "terminal-reward-lost",
        "Masks the whole target at the end of an episode.",
        "Only the next state's value is 0 there; the reward still counts. Mind the brackets: "
        "`r + g * v if not done else 0` drops `r` as well.",
        TD,
        "notes/td0.md",
        (Change(sees=lambda u: [u._replace(reward=0.0) if u.step.terminated else u]),),
    ),
    Mistake(
        "terminal-value-not-zero",
        "Bootstraps from a terminal state whose value is not 0.",
        "Nothing follows the end of an episode, so the last target is the reward alone. This "
        "table starts with other values there, and the code does not mask them.",
        TD,
        "notes/td0.md",
        (Change(sees=lambda u: [u._replace(terminal=False)]),),
    ),
    Mistake(
        "state-not-advanced",
        "Never sets S to S′.",
        "Every update of an episode lands on its first state. End the loop's body with "
        "`state = next_state`.",
        ALGORITHMS,
        "notes/td0.md",
        (Change(steps=lambda steps: [step._replace(state=steps[0].state) for step in steps]),),
    ),
    Mistake(
        "state-advanced-early",
        "Sets S to S′ before the update.",
        "The update lands on the state that was reached, not on the one that was left. "
        "Keep the old state until its value has been updated.",
        ALGORITHMS,
        "notes/td0.md",
        (Change(steps=lambda steps: [step._replace(state=step.next_state) for step in steps]),),
    ),
    Mistake(
        "wrong-action-updated",
        "Credits an action other than the one that was taken.",
        "The reward and the next state came from the action given to `env.step`, so that is the "
        "entry to update: not the greedy action, and not the next one.",
        TD_CONTROL,
        "notes/q-learning.md",
        (
            Change(sees=_any_action_credited),
            Change(sees=_error_added_elsewhere),
            Change(
                sees=lambda u: [n for v in _any_action_credited(u) for n in _any_next_action(v)]
            ),
        ),
        loose=True,
    ),
    Mistake(
        "expectation-uniform",
        "Takes the plain mean over actions.",
        "The expectation weighs each action by its probability under the policy. ε-greedy gives "
        "every action ε/n, and the best action 1 − ε on top.",
        EXPECTED,
        "notes/expected-sarsa.md",
        (Change(sees=lambda u: [u.worth(fmean(u.row))]),),
    ),
    Mistake(
        "expectation-weights",
        "Uses ε-greedy weights that do not sum to 1.",
        "Each of the n actions, the best included, gets ε/n. The remaining 1 − ε goes to the best "
        "action, or is shared among the best if they tie.",
        EXPECTED,
        "notes/expected-sarsa.md",
        tuple(Change(sees=partial(_weighted, weights)) for weights in _WRONG_WEIGHTS),
    ),
    Mistake(
        "double-same-table",
        "Selects and evaluates the next action with the same table.",
        "The table being updated picks the action, and the other table says what it is worth. "
        "With one table doing both, the maximization bias is back.",
        DOUBLE,
        "notes/double-learning.md",
        (Change(sees=lambda u: [u._replace(row=u.rows(u.key[0], u.step.next_state))]),),
    ),
    Mistake(
        "double-max-of-other",
        "Takes the other table's max.",
        "The other table only values the action. The choice of that action belongs to the table "
        "being updated.",
        DOUBLE,
        "notes/double-learning.md",
        (Change(sees=lambda u: [u._replace(guide=u.row)]),),
    ),
    Mistake(
        "double-roles-exchanged",
        "Selects with the other table and evaluates with the one being updated.",
        "It is the other way round: the table being updated picks the action, and the other "
        "table says what it is worth.",
        DOUBLE,
        "notes/double-learning.md",
        (Change(sees=lambda u: [u._replace(row=u.guide, guide=u.row)]),),
    ),
    Mistake(
        "double-both-updated",
        "Updates both tables at every step.",
        "A fair coin picks one table for each step. Tables that learn from the same steps stay "
        "alike, and then one cannot correct the other's luck.",
        DOUBLE,
        "notes/double-learning.md",
        (Change(both_tables=True),),
    ),
    Mistake(
        "ratio-inverted",
        "Uses ρ = b/π.",
        "The ratio is the target policy's probability over the behaviour policy's: it plays up "
        "the moves that the target policy would make more often.",
        ("off_policy_td0",),
        "notes/off-policy-td.md",
        (Change(sees=lambda u: [u._replace(rho=1 / u.rho if u.rho else 0.0)]),),
    ),
)
