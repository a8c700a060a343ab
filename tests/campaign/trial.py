"""Check one generated submission, and compare the verdict with the truth."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tdref.homework import Expectation, check_submission
from tests.campaign.generate import Kind, Submission, generate, kinds
from tests.campaign.mistakes import CATALOGUED

RIGHT_SHARE = 0.4
# Only a hang is cut short: everything else has the default time limit.
SECONDS_FOR_A_HANG = 2


class Trial(NamedTuple):
    number: int
    kind: Kind
    submission: Submission
    outcome: str
    results: list

    @property
    def truth(self):
        if self.kind.mistake is None:
            return "right"
        return "catalogued" if self.kind.mistake in CATALOGUED else "uncatalogued"


def plan(count, first=0):
    """(number, kind) for each trial. Every kind comes up once before any comes up again."""
    rng = random.Random(0)
    right = [kind for kind in kinds() if kind.mistake is None]
    wrong = [kind for kind in kinds() if kind.mistake is not None]
    decks = {True: [], False: []}
    trials = []
    for number in range(first + count):
        is_right = rng.random() < RIGHT_SHARE
        pool = right if is_right else wrong
        decks[is_right] = decks[is_right] or rng.sample(pool, len(pool))
        trials.append((number, decks[is_right].pop()))
    return trials[first:]


def run(number, kind):
    """The trial's number is the seed of both the submission's style and the checker."""
    rng = random.Random(number)
    submission = generate(kind, rng)
    options = {"expect": [Expectation(kind.algorithm)] if rng.random() < 0.5 else []}
    if kind.mistake == "never-finishes":
        options["timeout"] = SECONDS_FOR_A_HANG
    with TemporaryDirectory() as folder:
        path = Path(folder, submission.name)
        path.write_text(submission.text, encoding="utf-8")
        results = check_submission(path, seed=number, **options)
    return Trial(number, kind, submission, _outcome(kind, results), results)


def _outcome(kind, results):
    verdicts = {result.verdict for result in results}
    if ("fail" if kind.mistake is None else "pass") in verdicts:
        return "wrong verdict"
    if not verdicts - {"unchecked"}:
        return "unchecked"
    if kind.mistake in CATALOGUED:
        named = any(kind.mistake.partition(":")[0] in result.mistakes for result in results)
        return "as it should" if named else "not named"
    return "as it should"
