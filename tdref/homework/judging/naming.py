"""Find the catalogued mistakes that reproduce every number of every run."""

from collections.abc import Callable
from itertools import combinations

from tdref.homework.algorithms import MONTE_CARLO
from tdref.homework.catalogue import MISTAKES, Change
from tdref.homework.judging.search import Search


def name_mistakes(searches: list[Search], algorithm: str) -> list[str]:
    """Give each mistake that does so alone, at rates that are in plain sight."""
    return _fitting(algorithm, lambda change: _explains(searches, algorithm, change))


def name_harder(searches: list[Search], algorithm: str) -> list[str]:
    """Where none does: allow for a hidden schedule, or for two mistakes at once."""

    def explains_with_schedule(change: Change) -> bool:
        return all(
            search.explain(algorithm, change) or search.explain(algorithm, change, infers=True)
            for search in searches
        )

    return _fitting(algorithm, explains_with_schedule, most_forms=2)[:1] or _pair(
        searches, algorithm
    )


def _explains(searches: list[Search], algorithm: str, change: Change) -> bool:
    return all(search.explain(algorithm, change) for search in searches)


def _fitting(
    algorithm: str, explains: Callable[[Change], bool], most_forms: int | None = None
) -> list[str]:
    def named(loose: bool) -> list[str]:
        known = _changes(algorithm).items()
        return [
            id_
            for id_, ways in known
            if MISTAKES[id_].loose == loose and any(map(explains, ways[:most_forms]))
        ]

    return named(loose=False) or named(loose=True)[:1]


def _pair(searches: list[Search], algorithm: str) -> list[str]:
    """Try only the commonest form of each mistake, as the pairs are many."""
    firsts = [(id_, ways[0]) for id_, ways in _changes(algorithm).items()]
    firsts.sort(key=lambda first: MISTAKES[first[0]].loose)
    for (one, change), (other, second) in combinations(firsts, 2):
        if (both := change.and_also(second)) and _explains(searches, algorithm, both):
            return [one, other]
    return []


def _changes(algorithm: str) -> dict[str, list[Change]]:
    """Give the forms that each mistake can take in this algorithm."""
    possible = (one for one in MISTAKES.values() if algorithm in one.algorithms)
    forms = {one.id: [c for c in one.changes if _applies(c, algorithm)] for one in possible}
    return {id_: changes for id_, changes in forms.items() if changes}


def _applies(change: Change, algorithm: str) -> bool:
    general = change.writes or change.steps or change.ignores
    if algorithm in MONTE_CARLO:
        return bool(general or change.returns or change.visits or change.weights)
    return bool(general or change.sees or change.both_tables)
