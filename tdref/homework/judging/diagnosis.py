"""The updates are not the book's: name the mistake, or find that tdref cannot be sure."""

from collections.abc import Sequence

from tdref.homework.algorithms import (
    ALGORITHMS,
    DOUBLE,
    EXPECTED,
    MONTE_CARLO,
    TITLES,
    control_first,
)
from tdref.homework.catalogue import MISTAKES
from tdref.homework.judging.conduct import check_policy, uniform_policy
from tdref.homework.judging.finding import Finding
from tdref.homework.judging.naming import name_harder, name_mistakes
from tdref.homework.judging.search import Search, all_hold, replay
from tdref.homework.judging.td_replay import TDReplay
from tdref.homework.judging.theory import Fit
from tdref.homework.judging.trace import Trace
from tdref.homework.recording import Recording


def diagnose(
    recording: Recording, searches: list[Search], algorithms: Sequence[str], claimed: bool
) -> Finding:
    """Give the finding for code that none of `algorithms` explains."""
    traces = searches[0].singles if searches else []
    if not any(any(trace.changes) for search in searches for trace in search.singles):
        return _unchanged(traces, algorithms)
    # Replaying TD from one look at the end is slow, and would add only a name.
    others = ALGORITHMS if any(trace.is_stepwise for trace in traces) else MONTE_CARLO
    for other in control_first(one for one in others if one not in algorithms):
        if all_hold(searches, other):
            return _other_algorithm(searches, algorithms[0], other)
    suspects = [one for one in algorithms if searches[0].traces(one)]
    shared = any(trace.is_named and trace.tables[0].shares_rows for trace in traces)
    named = {one: ["shared-rows"] if shared else name_mistakes(searches, one) for one in suspects}
    evidence = {one: fit for one in suspects if (fit := _earliest_mismatch(searches, one))}
    if not evidence:
        return _no_table_for(algorithms[0], traces[0])

    def rank(algorithm: str) -> tuple[bool, bool, int]:
        exact = any(not MISTAKES[one].loose for one in named[algorithm])
        replayed = replay(evidence[algorithm].trace, evidence[algorithm].theory)
        agreed = replayed.agreement() if isinstance(replayed, TDReplay) else 0
        return exact, bool(named[algorithm]), max(agreed, evidence[algorithm].verified)

    algorithm = max(evidence, key=rank) if len(evidence) > 1 else next(iter(evidence))
    fit, mistakes = evidence[algorithm], named[algorithm]
    if not mistakes and (fit.trace.is_stepwise or algorithm in MONTE_CARLO):
        mistakes = name_harder(searches, algorithm)
    doubt = _doubt(recording, fit, mistakes, claimed)
    if doubt:
        grounds = f"The numbers are not those of {TITLES[algorithm]} as tdref reads them. {doubt}"
        return Finding(
            "unchecked", grounds, algorithm=algorithm if claimed else None, adapter_helps=True
        )
    if not mistakes and not fit.trace.is_fractional:  # the probe's rewards are not whole
        mistakes = ["integer-table"]
    is_pair = len(mistakes) > 1 and not named[algorithm]
    together = "No one known mistake gives your numbers, but two together do." * is_pair
    return Finding("fail", together, mistakes, algorithm=algorithm, fit=fit)


def _unchanged(traces: list[Trace], algorithms: Sequence[str]) -> Finding:
    named = [trace for trace in traces if trace.is_named]
    if not named or (algorithms[0] in MONTE_CARLO and not named[0].run.finished):
        text = (
            "The code ran, but tdref found no table that it changes and that is indexed by state."
        )
        return Finding("unchecked", text, adapter_helps=True, idle=True)
    trace = named[0]
    text = f"After {len(trace.steps)} steps, `{trace.tables[0].name}` is as it was at the start."
    return Finding("fail", text, ["not-implemented"], idle=True)


def _other_algorithm(searches: list[Search], claim: str, other: str) -> Finding:
    if claim == "off_policy_td0" and "policy" not in searches[0].run.policies:
        return _no_table_for(claim, searches[0].singles[0])
    grounds = f"Every update is that of {TITLES[other]}, not of {TITLES[claim]}."
    exact = [one for one in name_mistakes(searches, claim) if not MISTAKES[one].loose]
    mistakes = ["wrong-algorithm", *exact]
    return Finding(
        "fail", grounds, mistakes, algorithm=claim, fit=_earliest_mismatch(searches, claim)
    )


def _no_table_for(algorithm: str, trace: Trace) -> Finding:
    needs = "action values" if trace.width == 1 else "state values"
    needs = "two tables of action values" if algorithm in DOUBLE else f"a table of {needs}"
    if algorithm == "off_policy_td0" and trace.width == 1:
        needs = "the target and behaviour policies; take them as `policy` and `behavior_policy`"
    return Finding(
        "unchecked", f"The code ran, but tdref could not find {needs}.", adapter_helps=True
    )


def _earliest_mismatch(searches: list[Search], algorithm: str) -> Fit | None:
    fits = [fit for search in searches if (fit := search.book(algorithm)) and fit.mismatch]
    fits = [fit for fit in fits if fit.trace.is_named] or fits
    return min(fits, key=lambda fit: fit.mismatch.time if fit.mismatch else 0, default=None)


def _doubt(recording: Recording, fit: Fit, mistakes: list[str], claimed: bool) -> str:
    """Give a reason why right code might look wrong here."""
    trace, hints, algorithm = fit.trace, recording.hints, fit.theory.algorithm
    run = trace.run
    if mistakes == ["terminal-value-not-zero"] and hints.names_states:
        return "The code seems to know its terminal states by number."
    if any(not MISTAKES[one].loose for one in mistakes) and (
        trace.is_named or algorithm not in MONTE_CARLO
    ):
        return ""
    cut_off = any(not trace.steps[episode[-1]].terminated for episode in trace.episodes[:-1])
    one_step = trace.one_step_share > 0.5
    reasons = {
        recording.doubt: True,
        "tdref may be misreading how the table is indexed.": not trace.follows_the_steps()
        or (mistakes == ["wrong-action-updated"] and run.action_names[0] != "0"),
        "It is not clear which table holds the values.": not trace.is_named and not one_step,
        "It claims no algorithm; name it after one, or use --expect.": not claimed
        and not (one_step or mistakes),
        "The code changes some of the rewards.": hints.reshapes_rewards and not mistakes,
        "The code singles out particular states.": hints.names_states and not mistakes,
        "The code cuts its episodes short.": cut_off and algorithm in MONTE_CARLO,
        "The behaviour policy is its own; take it as `behavior_policy`.": algorithm.startswith(
            "off_policy"
        )
        and not _knows_behavior(fit),
        "The code chooses its own starting states.": hints.sets_state,
        "Its target policy does not seem to be ε-greedy.": algorithm in EXPECTED
        and not (
            hints.uses_epsilon or hints.literal_epsilon or run.policies or "epsilon" in run.firm
        ),
    }
    return next((reason for reason, holds in reasons.items() if holds and reason), "")


def _knows_behavior(fit: Fit) -> bool:
    """Whether tdref had the right b(A|S) for every step up to the mismatch."""
    run = fit.trace.run
    if run.supplied_policies and "behavior" in run.policies:
        return True
    if fit.theory.form.endswith("best"):
        return not fit.guessed_a_tie and "epsilon" in run.firm and not fit.trace.run.policies
    given = fit.theory.form != "uniform" and run.policies.get("behavior")
    return check_policy([fit], given or uniform_policy(run), may_take_mode=False) is None
