from fractions import Fraction as F
from math import inf, nan

import pytest

from tdref import TERMINAL, Episode, Transition


def test_an_episode_reads_as_the_book_writes_it():
    episode = Episode.of("A", 1, "B", 2)
    assert list(episode) == [Transition("A", None, 1, "B"), Transition("B", None, 2, TERMINAL)]
    assert episode.terminated
    assert episode == Episode.of("A", 1, "B", 2, TERMINAL) != Episode.of("A", 1, "B", 3)
    assert len({episode, Episode.of("A", 1, "B", 2)}) == 1
    assert episode != list(episode)


def test_plain_tuples_serve_as_transitions():
    assert Episode([("A", "go", 1, TERMINAL)])[0].action == "go"


@pytest.mark.parametrize("episode", [Episode.of("A", 1), Episode([("A", "x", 1, "B")], "y")])
def test_an_episode_prints_as_the_code_that_makes_it(episode):
    assert eval(repr(episode)) == episode
    assert ("next_action" in repr(episode)) == (not episode.terminated)


def test_a_cut_off_episode_has_returns_only_with_a_tail():
    episode = Episode.of("A", 1, "B", 2, "C")
    assert not episode.terminated
    assert episode.returns(F(1, 2), tail=8) == [4, 6]
    with pytest.raises(ValueError, match="cut off in 'C'"):
        episode.returns(1)
    with pytest.raises(ValueError, match=r"tail.*nan"):
        episode.returns(1, tail=nan)


def test_a_finished_episode_ignores_the_tail_and_any_terminal_value():
    episode = Episode.of("A", 1)
    assert episode.returns(1, tail=8) == [1]
    assert episode.td_errors({"A": 0, TERMINAL: 8}, 1) == [1]


@pytest.mark.parametrize(
    ("transitions", "cause"),
    [
        ([], "at least one"),
        ([("A", 0, nan, TERMINAL)], "nan"),
        ([("A", 0, -inf, TERMINAL)], "-inf"),
        ([("A", 0, "1", TERMINAL)], "'1'"),
        ([("A", 0, 1, "B"), ("C", 0, 1, TERMINAL)], "step 0 ends in 'B', but step 1 starts in 'C'"),
        ([("A", 0, 1, TERMINAL), (TERMINAL, 0, 1, TERMINAL)], "after TERMINAL"),
    ],
)
def test_an_impossible_episode_is_refused(transitions, cause):
    with pytest.raises(ValueError, match=cause):
        Episode(transitions)


def test_gamma_is_checked():
    with pytest.raises(ValueError, match=r"1\.5"):
        Episode.of("A", 1).returns(1.5)
    with pytest.raises(ValueError, match="-1"):
        Episode.of("A", 1).td_errors({"A": 0}, -1)
