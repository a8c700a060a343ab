"""A small part of the campaign, and a look at whether its labels can be trusted."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tdref.homework.catalogue import MISTAKES
from tests.campaign.generate import generate, kinds
from tests.campaign.mistakes import CATALOGUED, UNCATALOGUED
from tests.campaign.trial import plan, run

pytestmark = pytest.mark.slow


def test_every_mistake_occurs_and_every_submission_is_python():
    assert {kind.mistake for kind in kinds()} == {None, *CATALOGUED, *UNCATALOGUED}
    assert {name.partition(":")[0] for name in CATALOGUED} <= set(MISTAKES)
    for number, kind in enumerate(kinds()):
        submission = generate(kind, random.Random(number))
        if submission.name.endswith(".py"):
            compile(submission.text, str(kind), "exec")


def test_no_wrong_verdict_and_most_are_checked_and_named():
    with ThreadPoolExecutor(2) as pool:
        trials = list(pool.map(run, *zip(*plan(100), strict=True)))
    assert [(t.number, t.kind) for t in trials if t.outcome == "wrong verdict"] == []
    assert sum(t.outcome == "unchecked" for t in trials) <= 0.1 * len(trials)
    catalogued = [t for t in trials if t.truth == "catalogued"]
    assert sum(t.outcome == "as it should" for t in catalogued) >= 0.85 * len(catalogued)
