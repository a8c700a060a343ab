"""The test behind every verdict on behaviour keeps its promised rate of false alarms."""

from fractions import Fraction
from math import comb

import pytest

from tdref.homework.judging.evidence import MAIN_TEST, Event, surprise


@pytest.mark.parametrize("chance", [Fraction(1, 8), Fraction(1, 3), Fraction(13, 20)])
def test_the_exact_chance_of_a_false_alarm_is_below_the_bound(chance):
    n, p = 300, float(chance)
    alarms = [
        k
        for k in range(n + 1)
        if surprise([Event(True, p, p)] * k + [Event(False, p, p)] * (n - k), MAIN_TEST)
    ]
    assert 0 in alarms
    assert n in alarms
    assert sum(comb(n, k) * chance**k * (1 - chance) ** (n - k) for k in alarms) < MAIN_TEST


def test_any_share_within_the_bounds_is_no_surprise():
    for k in (100, 250, 400):
        assert not surprise([Event(True, 0.1, 0.4)] * k + [Event(False, 0.1, 0.4)] * (1000 - k))
