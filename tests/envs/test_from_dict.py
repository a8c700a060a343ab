"""A user's own MDP."""

import pytest

from tdref import TERMINAL
from tdref.envs import FromDict

END = {"go": [(1, 0, TERMINAL)]}


def test_the_start_is_the_first_key_unless_given():
    dynamics = {"A": END, None: END}
    assert FromDict(dynamics).starts() == [(1, "A")]
    assert FromDict(dynamics, start=None).starts() == [(1, None)]
    assert FromDict(dynamics, starts={"A": 0.25, None: 0.75}).starts() == [
        (0.25, "A"),
        (0.75, None),
    ]


def test_later_changes_to_the_dictionary_or_to_an_answer_do_not_reach_it():
    dynamics = {"A": {"go": [[1, 5, TERMINAL]]}}
    env = FromDict(dynamics)
    dynamics["A"]["go"][0][1] = 6
    env.outcomes("A", "go").clear()
    assert env.outcomes("A", "go") == [(1, 5, TERMINAL)]


@pytest.mark.parametrize(
    ("dynamics", "options", "message"),
    [
        ({}, {}, "needs {state: {action: outcomes}}"),
        ({"A": END, TERMINAL: END}, {}, "leave it out"),
        ({"A": [(1, 0, TERMINAL)]}, {}, "state 'A' needs {action: outcomes}"),
        ({"A": {}}, {}, "state 'A' has no actions"),
        ({"A": {"go": (1, 0, TERMINAL)}}, {}, "action 'go' in state 'A' needs a list"),
        ({"A": {"go": [(1, "A", 0, True)]}}, {}, r"\(probability, reward, next state\)"),
        ({"A": {"go": [(1, "A", 0)]}}, {}, "reward of action 'go' in state 'A'"),
        ({"A": {"go": [(1, 0, "end")]}}, {}, "leads to 'end', which is not one of the keys"),
        ({"A": {"go": [(0.333, 0, "A")] * 3}}, {}, "add up to 0.999"),
        ({"A": END}, {"start": "B"}, "start state 'B'"),
        ({"A": END}, {"start": ["A"]}, r"start state \['A'\]"),
        ({"A": END}, {"starts": {"B": 1}}, "start state 'B'"),
        ({"A": END}, {"starts": ["A"]}, "must be {state: probability}"),
        ({"A": END}, {"starts": {"A": 2}}, "add up to 2"),
        ({"A": END}, {"start": "A", "starts": {"A": 1}}, "not both"),
    ],
)
def test_mistakes_are_named(dynamics, options, message):
    with pytest.raises(ValueError, match=message):
        FromDict(dynamics, **options)
