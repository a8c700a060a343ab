"""From a recording to a finding. A pass needs updates that match; a failure needs evidence."""

from collections.abc import Sequence
from dataclasses import replace

from tdref.homework.algorithms import (
    ALGORITHMS,
    DOUBLE,
    EXPECTED,
    EXPLORING,
    TD,
    TD_CONTROL,
    control_first,
)
from tdref.homework.catalogue import MISTAKES
from tdref.homework.judging.conduct import (
    check_coin,
    check_policy,
    check_protocol,
    check_result,
    uniform_policy,
)
from tdref.homework.judging.diagnosis import diagnose
from tdref.homework.judging.exploration import Exploration
from tdref.homework.judging.finding import Finding
from tdref.homework.judging.naming import name_mistakes
from tdref.homework.judging.search import Search, all_hold
from tdref.homework.judging.theory import Fit
from tdref.homework.recording import MAIN_PURPOSES, Recording
from tdref.homework.results import Verdict

MIN_UPDATES = 30
_DOUBLED = {"q_learning": "double_q_learning", "expected_sarsa": "double_expected_sarsa"}
_STEADY = ("given", "constant")


def judge(recording: Recording, claims: Sequence[str]) -> Finding:
    """Judge the code as one of the algorithms that it claims; as any, if it claims none."""
    finding = _judge(recording, claims)
    if finding.idle and recording.doubt:
        finding = Finding("unchecked", f"{finding.grounds} {recording.doubt}", idle=True)
    if finding.algorithm is None and claims:
        finding.algorithm = claims[0]
    return finding


def _judge(recording: Recording, claims: Sequence[str]) -> Finding:
    if problem := recording.problem:
        verdict: Verdict = "fail" if problem.mistakes else "unchecked"
        return Finding(verdict, problem.text, problem.mistakes, adapter_helps=problem.adapter_helps)
    runs = [run for run in recording.runs if run.purpose in MAIN_PURPOSES]
    for run in runs:
        if finding := check_protocol(run, recording.hints):
            return finding
    searches = [Search(run, recording.hints) for run in runs]
    algorithms = control_first(claims or ALGORITHMS)
    for algorithm in algorithms:
        if fits := all_hold(searches, algorithm):
            if (double := _DOUBLED.get(algorithm, "")) in algorithms and _has_twins(
                recording, searches, double
            ):
                return diagnose(recording, searches, [double], claimed=True)
            return replace(_accept(recording, fits, searches), algorithm=algorithm)
    return diagnose(recording, searches, algorithms, bool(claims))


def _has_twins(recording: Recording, searches: list[Search], double: str) -> bool:
    """Two tables that start equal and are both updated stay equal, and each looks like one."""
    named = any(pair.is_named for pair in searches[0].traces(double))
    twice = named and len(recording.hints.update_lines) > 1
    return twice and "double-both-updated" in name_mistakes(searches, double)


def _accept(recording: Recording, fits: list[Fit], searches: list[Search]) -> Finding:
    """The updates match; see whether all else is in order too."""
    algorithm, verified = fits[0].theory.algorithm, sum(fit.verified for fit in fits)
    wrong = check_result(fits[0]) or (
        check_coin(fits) if algorithm in DOUBLE and fits[0].trace.run.tosses_coin else None
    )
    finding = wrong or _check_actions(recording, fits)
    if finding.verdict != "pass":
        return finding
    if doubt := _reservation(fits, verified, searches[0]):
        return Finding("unchecked", doubt)
    for run in [one for one in recording.runs if one.purpose not in MAIN_PURPOSES]:
        finding.warnings += ["steps-after-time-limit"] * bool(run.steps_after_time_limit)
        search = Search(run, recording.hints, fits[0].theory)
        fit = search.book(algorithm) if algorithm in TD else None
        if fit is None:
            continue
        if run.purpose == "shared_terminal":
            relies = run.steps_after_termination or any(step.terminated for step in fit.excused)
            finding.warnings += ["relies-on-terminal-row"] * bool(relies)
        elif run.purpose == "ties":
            if (
                algorithm in EXPECTED
                and fit.mismatch
                and (wrong := _named(recording, search, fits))
            ):
                return wrong
        elif fit.holds:
            cut = any(step.truncated for step in fit.excused)
            finding.warnings += ["truncation-as-termination"] * cut
        elif all(rate.kind in _STEADY for rate in (fits[0].theory.alpha, fits[0].theory.epsilon)):
            return diagnose(recording, [search, *searches], [algorithm], claimed=True)
        elif wrong := _named(recording, search, fits):
            return wrong
    finding.grounds = f"All {verified:,} updates that tdref replayed are the book's."
    return finding


def _named(recording: Recording, short: Search, fits: list[Fit]) -> Finding | None:
    """A short run may hide its schedule, so only a mistake that gives every number counts."""
    main = [Search(fit.trace.run, recording.hints, fit.theory) for fit in fits]
    found = diagnose(recording, [short, *main], [fits[0].theory.algorithm], claimed=True)
    return found if any(not MISTAKES[one].loose for one in found.mistakes) else None


def _check_actions(recording: Recording, fits: list[Fit]) -> Finding:
    theory, run = fits[0].theory, fits[0].trace.run
    off_policy = theory.algorithm.startswith("off_policy")
    policy = run.policies.get("behavior" if off_policy else "policy")
    if not run.chooses_actions or run.n_actions == 1:
        return Finding("pass", warnings=["explores-non-greedy-only"] * ("spares" in theory.form))
    if theory.form.endswith("best"):
        return Finding("pass")
    if off_policy and (policy is None or theory.form == "uniform"):
        policy = uniform_policy(run)
    if policy and (off_policy or theory.algorithm not in EXPLORING):
        wrong = check_policy(fits, policy, may_take_mode=not off_policy)
        if wrong and not (run.supplied_policies and policy in run.policies.values()):
            return Finding("unchecked", "tdref could not tell which policy the actions follow.")
        return wrong or Finding("pass")
    if theory.algorithm in EXPLORING and not run.supplied_policies:
        return Exploration(fits, recording.hints).check()
    return Finding("pass")


def _reservation(fits: list[Fit], verified: int, search: Search) -> str:
    """Give a reason not to pass code whose updates all match."""
    theory, alphas = fits[0].theory, [fit.theory.alpha for fit in fits]
    if verified < MIN_UPDATES or sum(len(fit.excused) + fit.unknown for fit in fits) > verified:
        return f"Only {verified} updates could be verified, which is too few to be sure."
    if theory.algorithm in TD_CONTROL and max(fit.backlog for fit in fits) > 3:
        return "The updates are right, but come in batches, where the book makes one at each step."
    if any(
        rate.kind == "rising" for fit in fits for rate in (fit.theory.alpha, fit.theory.epsilon)
    ):
        return "The updates are right only for a step size or an ε that grows as training goes on."
    others = [one for one in search.singles if one.is_named and one.is_fractional and one.is_live]
    busy = [one for one in others if sum(map(bool, one.changes)) > MIN_UPDATES]
    if any(set(one.times).isdisjoint(fits[0].trace.times) for one in busy):
        return "The code trains several tables in turn. Give each algorithm a function of its own."
    takes_alpha = (
        "alpha" in fits[0].trace.run.parameters and theory.algorithm != "off_policy_mc_control"
    )
    if takes_alpha and all(one.kind == "average" for one in alphas):
        return "The code takes α, but keeps a sample average. Remove α, or use it."
    return ""
