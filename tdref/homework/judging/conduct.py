"""Checks on how the code ran its episodes, followed a given policy, tossed its coin and ended."""

from itertools import pairwise

from tdref.homework.judging.evidence import Event, surprise
from tdref.homework.judging.finding import Finding, failure
from tdref.homework.judging.theory import Fit
from tdref.homework.judging.trace import Trace
from tdref.homework.recording import Hints, Matrix, Run, Table


def check_protocol(run: Run, hints: Hints) -> Finding | None:
    """Find what is wrong with the episodes themselves, whatever was learned from them."""
    episodes = len({step.episode for step in run.steps})
    ended = sum(step.terminated for step in run.steps)
    if not run.steps:
        return Finding(
            "fail", "The code ran, but never took a step.", ["not-implemented"], idle=True
        )
    if run.steps_after_termination:
        if hints.names_states:
            text = "The code ends its episodes by a test on the state that fits only its own task."
            return Finding("unchecked", text, adapter_helps=True)
        text = "The environment reported the end of an episode, and the code called `step` again."
        return failure(text, *["never-finishes"] * run.endless, "steps-after-termination")
    if run.endless:
        text = f"Asked for {run.episodes_asked} episodes, it was still running after thousands."
        return failure(text, "never-finishes")
    if episodes == 1 and run.finished and "episodes" in run.parameters:
        return failure(
            f"It was asked for {run.episodes_asked} episodes, and ran one.", "stops-early"
        )
    if episodes == len(run.steps) > 20 and ended < episodes:
        return failure("It left every episode after its first step.", "stops-early")
    return None


def uniform_policy(run: Run) -> Matrix:
    """Give the policy that takes every action equally often."""
    return [[1 / run.n_actions] * run.n_actions] * run.n_states


def check_policy(fits: list[Fit], policy: Matrix, may_take_mode: bool) -> Finding | None:
    """Test the actions against the fixed policy that they should have been drawn from."""
    run, steps = fits[0].trace.run, [step for fit in fits for step in fit.trace.steps]
    if may_take_mode and all(policy[s.state][s.action] == max(policy[s.state]) for s in steps):
        return None
    tests = {
        "the policy's most likely action": {s: p.index(max(p)) for s, p in enumerate(policy)},
        "the policy's least likely action": {s: p.index(min(p)) for s, p in enumerate(policy)},
    }
    for state, state_name in enumerate(run.state_names[:-1]):
        for action, name in enumerate(run.action_names):
            tests[f"action {name} in state {state_name}"] = {state: action}
    for name, picks in tests.items():
        chances = {
            state: (policy[state][action], policy[state][action]) for state, action in picks.items()
        }
        events = (
            Event(s.action == picks[s.state], *chances[s.state]) for s in steps if s.state in picks
        )
        if counts := surprise(events):
            return failure(
                f"The updates are right, but it took {name} in {counts.happened} of "
                f"{counts.trials} steps, where about {counts.expected:.0f} were due.",
                "policy-not-followed",
            )
    return None


def check_coin(fits: list[Fit]) -> Finding | None:
    """Test that a fair coin chose between the two tables."""
    sides = [next(iter(one))[0] for fit in fits for one in fit.trace.changes if len(one) == 1]
    if counts := surprise(Event(side == 0, 0.48, 0.52) for side in sides):
        text = (
            f"{counts.happened} of {counts.trials} updates went to {fits[0].trace.tables[0].name}."
        )
        return failure(text, "double-coin-unfair")
    if counts := surprise(Event(a == b, 0.48, 0.52) for a, b in pairwise(sides)):
        text = f"{counts.happened} of {counts.trials} updates went to the same table as the last."
        if counts.happened == 0:
            return Finding("unchecked", "The tables take turns, where the book tosses a coin.")
        return failure(text, "double-coin-unfair")
    return None


def check_result(fit: Fit) -> Finding | None:
    """If the code returned values of the kind that it learned, they must be the learned ones."""
    trace = fit.trace
    returned = [
        _final(t)
        for t in trace.run.tables
        if t.returned and t.width == trace.width and "best" not in t.name
    ]
    if not trace.run.finished or any(table.returned for table in trace.tables):
        return None
    learned = [_final(table) for table in trace.tables]
    live = [
        entry for entry in range(trace.terminal * trace.width) if any(entry in t for t in learned)
    ]
    total = {e: sum(table.get(e, fit.theory.default) for table in learned) for e in live}
    right = [*learned, total, {entry: value / len(learned) for entry, value in total.items()}]
    values = [one for one in returned if not _is_policy_or_count(one, trace.width)]
    for table in values:
        slack = 0.051 if all(round(value, 6) == value for value in table.values()) else 1e-4
        for one in right:
            if all(
                abs(table.get(e, 0.0) - one.get(e, 0.0)) <= slack * max(1, abs(total[e]))
                for e in live
            ):
                return None
        if _is_snapshot(table, trace):
            return None
    text = "The updates are right, but the table that is returned holds other numbers."
    return failure(text, "wrong-table-returned") if values else None


def _is_snapshot(table: dict[int, float], trace: Trace) -> bool:
    """Whether these were the values at some time in training, as the best so far would be."""
    current, halves = trace.start(trace.default or 0.0), range(len(trace.tables))
    for changes in filter(None, trace.changes):
        current.update(changes)
        totals = (sum(current[(h, *divmod(e, trace.width))] for h in halves) for e in table)
        pairs = list(zip(totals, table.values(), strict=True))
        for scale in {1, len(halves)}:
            if any(table.values()) and all(trace.close(a, b * scale) for a, b in pairs):
                return True
    return False


def _final(table: Table) -> dict[int, float]:
    return {entry: value for _, entry, value in table.writes}


def _is_policy_or_count(table: dict[int, float], width: int) -> bool:
    values = list(table.values())
    whole = any(values) and all(value >= 0 and value % 1 == 0 for value in values)
    rows = [
        sum(table.get(first + a, 0.0) for a in range(width))
        for first in table
        if first % width == 0
    ]
    return whole or (any(values) and all(total == 0 or abs(total - 1) < 1e-6 for total in rows))
