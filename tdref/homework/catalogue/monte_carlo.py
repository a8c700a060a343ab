"""Mistakes in Monte Carlo's returns, visits and weights."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tdref.experience import discounted_returns
from tdref.homework.algorithms import MONTE_CARLO
from tdref.homework.catalogue.mistake import Change, Mistake
from tdref.homework.updates import Key

_PAGE = "notes/monte-carlo.md"


def _returns(rewards: Sequence[float], gamma: float) -> list[float]:
    return [float(g) for g in discounted_returns(rewards, gamma)]


def _last_visits(keys: list[Key], times: list[int]) -> list[int]:
    return list({key: t for t, key in enumerate(keys)}.values())


def _latest_ratio_only(
    b: list[float], greedy: Callable[[int], bool]
) -> Iterator[tuple[int, float]]:
    for t in reversed(range(len(b))):
        yield t, 1 / b[t + 1] if t + 1 < len(b) else 1.0
        if not greedy(t):
            return


def _own_action_counted(
    b: list[float], greedy: Callable[[int], bool], tests_first: bool, weighs_first: bool
) -> Iterator[tuple[int, float]]:
    weight = 1.0
    for t in reversed(range(len(b))):
        if tests_first and not greedy(t):
            return
        yield t, weight / b[t] if weighs_first else weight
        if not tests_first and not greedy(t):
            return
        weight /= b[t]


MISTAKES = (
    Mistake(
        "return-discount-reversed",
        "Counts the discount from the end of the episode.",
        "The nearest reward counts in full, and later ones less. `G = reward + gamma * G` gives "
        "that only when the loop runs backwards.",
        MONTE_CARLO,
        _PAGE,
        (
            Change(
                returns=lambda r, gamma: [_returns(r[t:][::-1], gamma)[0] for t in range(len(r))]
            ),
            Change(returns=lambda r, gamma: _returns(r[::-1], gamma)[::-1]),
        ),
    ),
    Mistake(
        "return-discount-from-start",
        "Counts the discount from the start of the episode.",
        "In the return from time t, the reward k steps later is discounted by γ to the power k, "
        "not t + k.",
        MONTE_CARLO,
        _PAGE,
        (
            Change(
                returns=lambda r, gamma: [gamma**t * g for t, g in enumerate(_returns(r, gamma))]
            ),
        ),
    ),
    Mistake(
        "return-whole-episode",
        "Gives every state the whole episode's return.",
        "A state's return holds only the rewards that came after it, so each step has its own.",
        MONTE_CARLO,
        _PAGE,
        (
            Change(returns=lambda r, gamma: _returns(r, gamma)[:1] * len(r)),
            Change(returns=lambda r, gamma: _returns(r, 1.0)[:1] * len(r)),
        ),
    ),
    Mistake(
        "last-visit",
        "Keeps the return of the last visit.",
        "A set of seen states that is filled in a backward loop meets the last visit first. "
        "For first-visit, skip a state that also occurs earlier in the episode.",
        ("mc_prediction", "mc_control"),
        _PAGE,
        (Change(visits=_last_visits),),
    ),
    Mistake(
        "weight-not-accumulated",
        "Sets W = 1/b in place of W/b.",
        "The weight of a return is the product of the ratios of all the later steps, so each "
        "step divides the weight so far by its own b.",
        ("off_policy_mc_control",),
        "notes/off-policy-monte-carlo.md",
        (Change(weights=_latest_ratio_only),),
    ),
    Mistake(
        "weight-includes-current-action",
        "Lets the current action into W, or leaves the loop, before Q is updated.",
        "Q(S, A) takes the action as given, so its ratio does not count, and it is updated even "
        "if it is not greedy. The order is: update Q, test for greed, then change W.",
        ("off_policy_mc_control",),
        "notes/off-policy-monte-carlo.md",
        tuple(
            Change(weights=partial(_own_action_counted, tests_first=tests, weighs_first=weighs))
            for tests, weighs in ((True, True), (True, False), (False, True))
        ),
    ),
)
