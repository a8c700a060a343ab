"""Words that the theorems share."""

from tdref.strategies import ACTIONS, STATES

PAIRS = [(state, action) for state in STATES for action in ACTIONS]


def holding(table, learner):
    """The learner, with its V or Q set to `table`."""
    (learner.v if hasattr(learner, "v") else learner.q).update(table)
    return learner


def holding_both(q1, q2, learner):
    """The double learner, with its two tables set."""
    learner.q1.update(q1)
    learner.q2.update(q2)
    return learner


def v_of(learner):
    return {state: learner.v[state] for state in STATES}


def entries(q):
    return {(state, action): q[state][action] for state, action in PAIRS}


def discounted_sum(terms, gamma):
    return sum(gamma**k * term for k, term in enumerate(terms))
