"""Hypothesis strategies for property tests of temporal-difference code (the `test` extra).

Every number is a small Fraction, so that identities can be tested with `==`.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from tdref.envs import FromDict
from tdref.experience import TERMINAL, Episode, Transition
from tdref.extras import require

if TYPE_CHECKING:
    from hypothesis import strategies as st
else:
    st = require("hypothesis.strategies", extra="test")

STATES = ("A", "B", "C", "D")
ACTIONS = ("left", "stay", "right")


def _twelfths(low: int, high: int) -> st.SearchStrategy[Fraction]:
    return st.integers(low, high).map(lambda n: Fraction(n, 12))


def values() -> st.SearchStrategy[Fraction]:
    """Rewards or estimates in [−10, 10]."""
    return _twelfths(-120, 120)


def alphas() -> st.SearchStrategy[Fraction]:
    """Step sizes in (0, 1]."""
    return _twelfths(1, 12)


def gammas() -> st.SearchStrategy[Fraction]:
    """Discounts in [0, 1], shrinking toward 1."""
    return _twelfths(0, 12).map(lambda shortfall: 1 - shortfall)


def epsilons() -> st.SearchStrategy[Fraction]:
    """Exploration rates in [0, 1]."""
    return _twelfths(0, 12)


def distributions(size: int) -> st.SearchStrategy[list[Fraction]]:
    """Lists of `size` positive probabilities that add up to 1."""
    weights = st.lists(st.integers(1, 4), min_size=size, max_size=size)
    return weights.map(lambda ws: [Fraction(w, sum(ws)) for w in ws])


def state_tables(states: Sequence[Hashable] = STATES) -> st.SearchStrategy[dict[Any, Fraction]]:
    """Tables {state: value}, in which ties are common."""
    value = values() | st.sampled_from([Fraction(-1), Fraction(2)])
    return st.fixed_dictionaries(dict.fromkeys(states, value))


def action_tables(
    states: Sequence[Hashable] = STATES, actions: Sequence[Hashable] = ACTIONS
) -> st.SearchStrategy[dict[Any, dict[Any, Fraction]]]:
    """Tables {state: {action: value}}, in which ties are common."""
    return st.fixed_dictionaries(dict.fromkeys(states, state_tables(actions)))


def policy_tables(
    states: Sequence[Hashable] = STATES, actions: Sequence[Hashable] = ACTIONS
) -> st.SearchStrategy[dict[Any, dict[Any, Fraction]]]:
    """Soft policies {state: {action: probability}}, for `FixedPolicy`."""
    row = distributions(len(actions)).map(lambda ps: dict(zip(actions, ps, strict=True)))
    return st.fixed_dictionaries(dict.fromkeys(states, row))


def transitions(
    states: Sequence[Hashable] = STATES, actions: Sequence[Hashable] = ACTIONS
) -> st.SearchStrategy[Transition]:
    """Single steps, among them self-loops and steps into `TERMINAL`."""
    next_states = st.sampled_from([*states, TERMINAL])
    return st.builds(
        Transition, st.sampled_from(states), st.sampled_from(actions), values(), next_states
    )


@st.composite
def episodes(
    draw: st.DrawFn,
    states: Sequence[Hashable] = STATES,
    actions: Sequence[Hashable] = ACTIONS,
    max_length: int = 8,
) -> Episode:
    """Episodes that terminate, with revisits and self-loops."""
    step = st.tuples(st.sampled_from(states), st.sampled_from(actions), values())
    steps = draw(st.lists(step, min_size=1, max_size=max_length))
    next_states = [*(state for state, _, _ in steps[1:]), TERMINAL]
    return Episode(Transition(*step, to) for step, to in zip(steps, next_states, strict=True))


@st.composite
def mdps(
    draw: st.DrawFn, states: Sequence[Hashable] = STATES, actions: Sequence[Hashable] = ACTIONS
) -> FromDict[Any, Any]:
    """Small MDPs that may start in any state, and that end under every policy, even at γ = 1."""

    def outcomes() -> list[tuple[Fraction, Fraction, Any]]:
        next_states = [*draw(st.lists(st.sampled_from(states), min_size=1, max_size=2)), TERMINAL]
        chances = draw(distributions(len(next_states)))
        return [(p, draw(values()), to) for p, to in zip(chances, next_states, strict=True)]

    dynamics = {state: {action: outcomes() for action in actions} for state in states}
    return FromDict(dynamics, starts=dict.fromkeys(states, Fraction(1, len(states))))
