"""Section 6.3: where TD(0) and Monte Carlo end when they are shown one batch again and again."""

from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdref import (
    TERMINAL,
    Episode,
    Uniform,
    batch_mc,
    batch_td,
    certainty_equivalence_model,
    evaluate,
    repeated_batch_mc,
    repeated_batch_td,
)
from tdref.batch import repeated
from tdref.strategies import STATES, alphas, episodes, gammas, state_tables, values

AB = [Episode.of("A", 0, "B", 0), *[Episode.of("B", 1)] * 6, Episode.of("B", 0)]

batches = st.lists(episodes(max_length=5), min_size=1, max_size=4)


def cut_off(episode):
    """The same steps, stopped by a time limit in a state that no episode leaves."""
    return Episode([*episode[:-1], episode[-1]._replace(next_state="unseen")])


some_cut_off = st.lists(episodes(max_length=4) | episodes(max_length=4).map(cut_off), max_size=3)


def td_errors(episode, v, gamma):
    return episode.td_errors(v, gamma)


def mc_errors(episode, v, gamma):
    returns = episode.returns(gamma, tail=v[episode.last_state])
    return [g - v[step.state] for g, step in zip(returns, episode, strict=True)]


def summed(errors, batch, v, gamma):
    """For each state, the sum of the errors over all its visits."""
    sums = dict.fromkeys(STATES, 0)
    for episode in batch:
        for step, error in zip(episode, errors(episode, v, gamma), strict=True):
            sums[step.state] += error
    return sums


@given(batch=st.permutations(AB), gamma=gammas())
def test_example_6_4_you_are_the_predictor(batch, gamma):
    """In any order of episodes, both say V(B) = 3/4; TD says V(A) = γ·3/4, and MC says 0."""
    assert dict(batch_td(batch, gamma=gamma)) == {"A": gamma * F(3, 4), "B": F(3, 4)}
    assert dict(batch_mc(batch, gamma=gamma)) == {"A": 0, "B": F(3, 4)}


def test_the_model_of_example_6_4_has_the_observed_frequencies():
    model = certainty_equivalence_model(AB)
    assert model.starts() == [(F(1, 8), "A"), (F(7, 8), "B")]
    assert model.outcomes("A", "follow") == [(1, 0, "B")]
    assert model.outcomes("B", "follow") == [(F(1, 4), 0, TERMINAL), (F(3, 4), 1, TERMINAL)]


@given(batch=batches, gamma=gammas())
def test_batch_td_is_the_certainty_equivalence_estimate(batch, gamma):
    """Section 6.3: it is exactly right for the maximum-likelihood model of the process."""
    true = evaluate(certainty_equivalence_model(batch), Uniform(), gamma=gamma, exact=True)
    assert dict(batch_td(batch, gamma=gamma)) == true.v


@pytest.mark.parametrize(("method", "errors"), [(batch_td, td_errors), (batch_mc, mc_errors)])
@given(batch=some_cut_off, gamma=gammas(), initial=values())
def test_batch_updating_ends_where_each_states_errors_cancel(method, errors, batch, gamma, initial):
    """The increments (6.2), or (6.1), then add up to nothing; unvisited states never move."""
    v = method(batch, gamma=gamma, initial=initial)
    assert summed(errors, batch, v, gamma) == dict.fromkeys(STATES, 0)
    assert v["unseen"] == v["elsewhere"] == initial


@given(batch=batches, gamma=gammas(), change=state_tables())
def test_batch_mc_has_the_least_training_error(batch, gamma, change):
    """Example 6.4: any other table, batch TD's among them, fits the observed returns less well."""

    def training_error(v):
        return sum(error**2 for episode in batch for error in mc_errors(episode, v, gamma))

    mc = batch_mc(batch, gamma=gamma)
    other = {TERMINAL: 0, **{state: mc[state] + change[state] for state in STATES}}
    excess = sum(change[step.state] ** 2 for episode in batch for step in episode)
    assert training_error(other) == training_error(mc) + excess
    assert training_error(batch_td(batch, gamma=gamma)) >= training_error(mc)


PROCEDURES = [(repeated_batch_td, td_errors), (repeated_batch_mc, mc_errors)]


@pytest.mark.parametrize(("procedure", "errors"), PROCEDURES)
@settings(max_examples=20)
@given(batch=some_cut_off, alpha=alphas(), gamma=gammas(), initial=values())
def test_a_pass_applies_the_summed_increments_at_once(
    procedure, errors, batch, alpha, gamma, initial
):
    """Section 6.3: V changes only after the whole batch, by the sum of (6.2), or of (6.1)."""
    before, after = (
        procedure(batch, alpha=alpha, gamma=gamma, initial=initial, passes=n) for n in (1, 2)
    )
    for state, error in summed(errors, batch, before, gamma).items():
        assert after[state] == before[state] + alpha * error


@pytest.mark.parametrize(
    ("procedure", "direct"), [(repeated_batch_td, batch_td), (repeated_batch_mc, batch_mc)]
)
@settings(max_examples=20)
@given(batch=some_cut_off, gamma=gammas(), initial=values())
def test_the_repeated_procedure_approaches_the_direct_answer(
    procedure, direct, batch, gamma, initial
):
    """Section 6.3: for a small enough α, the end does not depend on α."""
    limit = {s: float(value) for s, value in direct(batch, gamma=gamma, initial=initial).items()}
    for alpha in F(1, 12), F(1, 30):
        v = procedure(batch, alpha=alpha, gamma=gamma, initial=initial)
        assert dict(v) == pytest.approx(limit, abs=1e-7)


@pytest.mark.parametrize(("reward", "initial"), [(1e-30, 0), (1e30, 0), (0, 1e-30), (0, 0)])
def test_the_procedure_settles_at_any_scale(reward, initial):
    v = repeated_batch_td([Episode.of("A", reward)], alpha=0.01, gamma=1, initial=initial)
    assert abs(v["A"] - reward) <= 1e-11 * max(reward, initial)


def test_errors_that_grow_for_a_while_are_not_divergence():
    batch = [Episode.of("A", 0, "B", 0, "C", 0, "D", 0, "E", 1e30)] * 2
    assert repeated_batch_td(batch, alpha=0.9, gamma=1)["A"] == pytest.approx(1e30, rel=1e-9)


def test_an_unvisited_state_is_worth_zero_by_default():
    batch = [Episode.of("A", 3, "B")]
    assert batch_td(batch, gamma=1)["A"] == batch_mc(batch, gamma=1)["A"] == 3
    assert certainty_equivalence_model(batch).outcomes("B", "follow") == [(1, 0, TERMINAL)]
    for procedure in repeated_batch_td, repeated_batch_mc:
        assert procedure(batch, alpha=1, gamma=1)["A"] == 3


def test_a_cut_off_return_is_discounted_exactly():
    gamma = F(10**9, 10**9 + 7)
    v = batch_mc([Episode.of("A", 0, "B", 0, "C")], gamma=gamma, initial=1)
    assert v == {"A": gamma**2, "B": gamma}


def test_first_visit_counts_one_return_an_episode():
    batch = [Episode.of("A", 1, "A", 1, "A", 1), Episode.of("A", 6)]
    assert batch_mc(batch, gamma=1)["A"] == 3
    assert batch_mc(batch, gamma=1, first_visit=True)["A"] == F(9, 2)
    assert repeated_batch_mc(batch, alpha=F(1, 4), gamma=1, passes=1)["A"] == 3
    assert repeated_batch_mc(batch, alpha=F(1, 4), gamma=1, passes=1, first_visit=True)["A"] == F(
        9, 4
    )


@pytest.mark.parametrize("method", [batch_td, batch_mc])
def test_exact_inputs_give_fractions_and_one_float_gives_floats(method):
    def kind(reward=1, gamma=1, initial=0):
        batch = iter([Episode.of("A", 1), Episode.of("A", reward), Episode.of("A", 0)])
        return type(method(batch, gamma=gamma, initial=initial)["A"])

    assert kind() is kind(reward=F(1, 2)) is F
    assert kind(reward=1.0) is kind(gamma=1.0) is kind(initial=0.0) is float


@pytest.mark.parametrize("procedure", [repeated_batch_td, repeated_batch_mc])
def test_a_step_size_that_diverges_is_reported(procedure, monkeypatch):
    """B has 8 visits, so each pass multiplies its error by 1 − 8α: 1/4 is the edge."""
    assert procedure(AB, alpha=0.24, gamma=1)["B"] == pytest.approx(0.75, abs=1e-10)
    with pytest.raises(ValueError, match=r"diverges at alpha=0.3.*alpha <= 1/8"):
        procedure(AB, alpha=0.3, gamma=1)
    monkeypatch.setattr(repeated, "MAX_INCREMENTS", 1000)
    with pytest.raises(ValueError, match=r"diverges at alpha=0\.25"):
        procedure(AB, alpha=0.25, gamma=1)
    with pytest.raises(ValueError, match="has not settled at alpha=1e-20"):
        procedure(AB, alpha=1e-20, gamma=1)
    with pytest.raises(ValueError, match="after 1,000 increments"):
        procedure(AB, alpha=0.03, gamma=1, initial=1)
    with pytest.raises(ValueError, match="has not settled"):  # a loop, and no fault of α
        procedure([Episode.of("A", 1, "A")], alpha=1, gamma=1)


@pytest.mark.parametrize("method", [batch_td, batch_mc])
def test_a_loop_that_no_episode_leaves(method):
    assert method([Episode.of("B", 1, "A", 0, "A")], gamma=1, initial=5) == {"A": 5, "B": 6}
    assert method([Episode.of("A", -1, "A")], gamma=F(1, 2), initial=5) == {"A": -2}
    with pytest.raises(ValueError, match="'A' falls without end"):
        method([Episode.of("A", -1, "A")], gamma=1)
    with pytest.raises(ValueError, match="'A' is unbounded"):
        method([Episode.of("A", 1, "A")], gamma=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: batch_td(AB[0], gamma=1), "a batch is a list of Episodes"),
        (lambda: batch_mc(AB, gamma=2), "gamma must be in"),
        (lambda: batch_td(AB, gamma=1, initial=float("nan")), "initial must be"),
        (lambda: certainty_equivalence_model([]), "at least one episode"),
        (lambda: repeated_batch_td(AB, alpha=0, gamma=1), r"alpha must be in \(0, 1\]"),
        (lambda: repeated_batch_td(AB, alpha=1.5, gamma=1), r"alpha must be in \(0, 1\]"),
        (lambda: repeated_batch_td(AB, alpha=0.1, gamma=1, passes=0), "passes must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
