"""An exact test for a sequence of yes-or-no events whose chances are known only within bounds.

It bets against the bounds at fixed odds, so by Ville's inequality it raises a false alarm with
probability at most `false_alarm`, even though each chance depends on all that went before.
"""

from collections import Counter
from collections.abc import Iterable
from math import log
from typing import NamedTuple

MAIN_TEST = 1e-10
# There are fewer than 300 of these for one submission, so all together stay below 1e-9.
SIDE_TEST = 1e-12

_ODDS = (1.5, 2.5, 5.0, 20.0, 1000.0)


class Event(NamedTuple):
    """Whether it happened, and the least and greatest chance that it had."""

    happened: bool
    least: float
    greatest: float


class Surprise(NamedTuple):
    """How often something happened in so many trials, and about how often it was due to."""

    happened: int
    trials: int
    expected: float


def surprise(events: Iterable[Event], false_alarm: float = SIDE_TEST) -> Surprise | None:
    """Give the counts if the events were too many or too few for their chances."""
    tally = Counter(events)
    needed = log(2 * len(_ODDS) / false_alarm)
    for odds in (*_ODDS, *(1 / one for one in _ODDS)):
        winnings = expected = 0.0
        for (happened, least, greatest), times in tally.items():
            chance = greatest if odds > 1 else least
            winnings += times * (happened * log(odds) - log(1 + (odds - 1) * chance))
            expected += times * chance
        if winnings > needed:
            count = sum(times for event, times in tally.items() if event.happened)
            return Surprise(count, tally.total(), expected)
    return None


def exceeds(first: list[bool], second: list[bool]) -> bool:
    """Whether the first share is greater than the second beyond doubt, by Hoeffding's bound."""
    if not first or not second:
        return False
    gap = sum(first) / len(first) - sum(second) / len(second)
    return gap > 0 and 2 * gap**2 / (1 / len(first) + 1 / len(second)) > -log(SIDE_TEST)
