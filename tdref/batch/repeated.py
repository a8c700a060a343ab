"""Batch updating as the book describes it: add up all the increments, apply the sum, repeat."""

from collections.abc import Iterable
from typing import Any

from tdref.arithmetic import Real, check_alpha, check_count, total
from tdref.batch.targets import Batch, Targets, visits
from tdref.experience import TERMINAL, Episode
from tdref.tables import StateValues

SETTLED = 1e-11  # a mean error this small, relative to the largest input, counts as none
DIVERGED = 10**12  # an error that has grown by this factor is taken to grow for ever
MAX_INCREMENTS = 10_000_000


def repeated_batch_td(
    episodes: Iterable[Episode],
    *,
    alpha: Real,
    gamma: Real,
    initial: Real = 0,
    passes: int | None = None,
) -> StateValues[Any]:
    """Apply the summed TD(0) increments (6.2) `passes` times, or else in floats until V settles.

    A step size at which V diverges, or never settles, is a ValueError.
    """
    batch = Batch(episodes, gamma, initial)
    return _repeat(batch.td_targets(batch.gamma), check_alpha(alpha), batch.initial, passes)


def repeated_batch_mc(
    episodes: Iterable[Episode],
    *,
    alpha: Real,
    gamma: Real,
    initial: Real = 0,
    first_visit: bool = False,
    passes: int | None = None,
) -> StateValues[Any]:
    """Do as `repeated_batch_td` does, with the increments (6.1) of constant-α Monte Carlo."""
    batch = Batch(episodes, gamma, initial)
    return _repeat(batch.mc_targets(first_visit), check_alpha(alpha), batch.initial, passes)


def _repeat(targets: Targets, alpha: Real, initial: Real, passes: int | None) -> StateValues[Any]:
    v = {later: initial for own in targets.values() for *_, later in own}
    v |= {**dict.fromkeys(targets, initial), TERMINAL: 0}
    if passes is None:
        _settle(v, targets, alpha)
    else:
        for _ in range(check_count("passes", passes)):
            _one_pass(v, targets, alpha)
    table: StateValues[Any] = StateValues(initial)
    table.update({state: v[state] for state in targets})
    return table


def _one_pass(v: dict[Any, Real], targets: Targets, alpha: Real) -> dict[Any, Any]:
    """Sum each state's errors with V held fixed, and only then move V; return the sums."""
    errors = {
        state: total(
            n * (reward + discount * v[later] - v[state]) for n, reward, discount, later in own
        )
        for state, own in targets.items()
    }
    for state, error in errors.items():
        v[state] += alpha * error
    return errors


def _settle(v: dict[Any, Any], targets: Targets, alpha: Real) -> None:
    if not targets:
        return
    targets = {
        state: [(n, float(reward), float(discount), later) for n, reward, discount, later in own]
        for state, own in targets.items()
    }
    counts = {state: visits(targets, state) for state in targets}
    rewards = [abs(float(reward)) for own in targets.values() for _, reward, _, _ in own]
    scale = max(rewards + [abs(value) for value in v.values()])
    first_error = None
    for _ in range(MAX_INCREMENTS // len(rewards) + 1):
        errors = _one_pass(v, targets, float(alpha))
        # The errors, not the changes, say when to stop: a small α makes any change small.
        error = max(abs(errors[state]) / count for state, count in counts.items())
        if error <= SETTLED * scale:
            return
        first_error = first_error or error
        if error > DIVERGED * first_error:
            break
    busiest = max(counts.values())
    if alpha * busiest > 1:
        raise ValueError(
            f"batch updating diverges at alpha={alpha}: the increments of {busiest} visits to one "
            f"state add up and overshoot; use alpha <= 1/{busiest}"
        )
    raise ValueError(
        f"batch updating has not settled at alpha={alpha} after {MAX_INCREMENTS:,} increments; "
        "batch_td and batch_mc solve for the end directly"
    )
