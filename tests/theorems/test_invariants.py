"""What an update leaves alone."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdref import (
    TD0,
    TERMINAL,
    DoubleExpectedSarsa,
    DoubleQLearning,
    EpsilonGreedy,
    ExpectedSarsa,
    QLearning,
    Sarsa,
    train,
)
from tdref.envs import FromDict
from tdref.strategies import (
    ACTIONS,
    STATES,
    action_tables,
    alphas,
    epsilons,
    gammas,
    mdps,
    state_tables,
    transitions,
    values,
)
from tests.core.learners import CONTROL, make
from tests.theorems.helpers import PAIRS, entries, holding, holding_both, v_of


@given(transitions(), state_tables(), alphas(), gammas(), values())
def test_td0_changes_one_entry_and_never_the_terminal_value(step, v, alpha, gamma, initial):
    """Equation (6.2): V(S) moves by α δ, and nothing else moves."""
    td = holding(v, TD0(alpha=alpha, gamma=gamma, initial=initial))
    error = td.update(step.state, step.reward, step.next_state)
    assert v_of(td) == v | {step.state: v[step.state] + alpha * error}
    assert td.v[TERMINAL] == 0


@pytest.mark.parametrize("kind", [Sarsa, QLearning, ExpectedSarsa])
@given(transitions(), action_tables(), alphas(), gammas(), values())
def test_control_changes_one_entry_and_never_a_terminal_value(kind, step, q, alpha, gamma, initial):
    """Equations (6.7) to (6.9): Q(S, A) moves by α δ, and nothing else moves."""
    learner = holding(q, make(kind, ACTIONS, alpha=alpha, gamma=gamma, initial=initial))
    error = learner.update(*step, *(["stay"] if kind is Sarsa else []))
    assert entries(learner.q) == entries(q) | {step[:2]: entries(q)[step[:2]] + alpha * error}
    assert [learner.q[TERMINAL][action] for action in ACTIONS] == [0, 0, 0]


@pytest.mark.parametrize("kind", [DoubleQLearning, DoubleExpectedSarsa])
@given(transitions(), action_tables(), action_tables(), alphas(), gammas())
def test_double_learning_changes_one_entry_of_one_table(kind, step, q1, q2, alpha, gamma):
    """Equation (6.10): the mirror update moves Q2(S, A) by α δ, and leaves Q1 alone."""
    learner = holding_both(q1, q2, make(kind, ACTIONS, alpha=alpha, gamma=gamma))
    error = learner.update(*step, table=2)
    assert entries(learner.q1) == entries(q1)
    assert entries(learner.q2) == entries(q2) | {step[:2]: entries(q2)[step[:2]] + alpha * error}
    assert entries(learner.q) == {(s, a): (q1[s][a] + learner.q2[s][a]) / 2 for s, a in PAIRS}


@given(mdps(), st.sampled_from(CONTROL), st.permutations(range(4)), st.integers(0, 99))
def test_renaming_states_and_actions_changes_nothing(mdp, kind, numbers, seed):
    """The boxes of chapters 5 to 7 treat states and actions as bare labels."""
    name = dict(zip(STATES, numbers, strict=True)) | {TERMINAL: TERMINAL}
    name |= {"left": None, "stay": ("x", 1), "right": 0}
    renamed = FromDict(
        {
            name[s]: {
                name[a]: [(p, r, name[to]) for p, r, to in mdp.outcomes(s, a)] for a in ACTIONS
            }
            for s in STATES
        },
        starts={name[state]: p for p, state in mdp.starts()},
    )
    first, second = make(kind, mdp.actions), make(kind, renamed.actions)
    assert train(first, mdp, steps=20, seed=seed) == train(second, renamed, steps=20, seed=seed)
    assert entries(first.q) == {(s, a): second.q[name[s]][name[a]] for s, a in PAIRS}


@given(state_tables(ACTIONS), epsilons())
def test_epsilon_greedy_gives_each_action_its_share(row, epsilon):
    """Section 5.4: each action gets ε / |A|, and the best ones share the remaining 1 − ε."""
    best = [action for action in row if row[action] == max(row.values())]
    chances = EpsilonGreedy(epsilon).probabilities(row)
    assert sum(chances.values()) == 1
    for action, p in chances.items():
        assert isinstance(p, Fraction)
        assert p == epsilon / 3 + (action in best) * (1 - epsilon) / len(best)
