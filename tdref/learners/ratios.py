"""The importance sampling ratio ρ = π(A|S) / b(A|S), and checks on what users pass for it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from tdref.arithmetic import Real, check_finite, divide
from tdref.experience import Episode
from tdref.learners.base import Behavior
from tdref.learners.weights import WideFloat
from tdref.policies import Policy, check_policy


def check_ratio(rho: Real) -> Real:
    """Return `rho` if it can be a ratio of probabilities."""
    if not isinstance(rho, WideFloat) and (rho := check_finite("rho", rho)) < 0:
        raise ValueError(f"rho must not be negative, but is {rho}")
    return rho


def check_one_per_step(name: str, values: Sequence[Real], episode: Episode) -> None:
    """Refuse a list that is not as long as the episode."""
    if len(values) != len(episode):
        raise ValueError(f"{name} holds {len(values)} numbers for {len(episode)} steps")


def check_ratios(rho: Sequence[Real] | None, episode: Episode) -> list[Real]:
    """Give one checked ratio for each step; all 1 if there are none."""
    if rho is None:
        return [1] * len(episode)
    check_one_per_step("rho", rho, episode)
    return [check_ratio(ratio) for ratio in rho]


def ratio_function(target: Policy | None, behavior: Behavior) -> Callable[[Any, Any], Real]:
    """Make ρ(state, action) for a run in which neither policy changes."""
    if target is None:
        raise ValueError("to train an off-policy learner, give it target=, the policy to evaluate")
    check_policy("target", target)

    @cache
    def ratios(state: Any) -> dict[Any, Real]:
        b = behavior.probabilities(state)
        pi = target.distribution(state, b)
        for action in b:
            if pi[action] and not b[action]:
                raise ValueError(
                    f"no coverage: the target policy takes {action!r} in state {state!r}, "
                    "and the behaviour policy never does"
                )
        return {action: divide(pi[action], b[action]) for action in b if b[action]}

    return lambda state, action: ratios(state)[action]
