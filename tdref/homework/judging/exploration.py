"""Test the actions that were taken against ε-greedy."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from tdref.homework.judging.decisions import Decision, decisions
from tdref.homework.judging.evidence import MAIN_TEST, Event, Surprise, exceeds, surprise
from tdref.homework.judging.finding import Finding, failure
from tdref.homework.judging.rates import role_of_series, varying_series
from tdref.homework.judging.theory import Fit
from tdref.homework.recording import EPSILON_FLOOR, Hints, Run

Bounds: TypeAlias = Callable[[Run, int], tuple[float, float]]
"""The least and the greatest value that ε may have had at a step of a run."""


class _Choice(NamedTuple):
    run: Run
    decision: Decision


class Exploration:
    """The choices of the main runs: first the one with a high ε, then the one with a low ε."""

    def __init__(self, fits: list[Fit], hints: Hints) -> None:
        self._runs, self._hints = [fit.trace.run for fit in fits], hints
        self._by_run = [[_Choice(fit.trace.run, one) for one in decisions(fit)] for fit in fits]
        self._choices = [choice for group in self._by_run for choice in group]
        self._n = self._runs[0].n_actions
        self._firm = "epsilon" in self._runs[0].firm
        self._spares_greedy = fits[0].theory.form.endswith("spares greedy")

    def check(self) -> Finding:
        """Give a pass, perhaps with a warning, or what is wrong."""
        hints = self._hints
        if not (self._firm or hints.uses_epsilon or hints.literal_epsilon):
            return self._rival_rule(blatant_only=True) or Finding("pass")  # softmax, say
        known = list(self._known_rates())
        sparing = any(not self._misfit(one, 1.0) for one in known)
        plain = any(not self._misfit(one, 1 - 1 / self._n) for one in known)
        hidden = self._has_hidden_schedule() or not known
        if wrong := self._rival_rule(blatant_only=False):
            return wrong
        uneven = self._uneven()
        if not plain and not sparing and (wrong := self._wrong_rate(known, hidden)):
            # Leaving an action out upsets the rate too, and is then the better account.
            unnamed = wrong.verdict == "fail" and not wrong.mistakes
            return uneven if unnamed and uneven and uneven.mistakes else wrong
        if uneven:
            return uneven
        if not any(choice.decision.explores for choice in self._choices):
            return Finding("unchecked", "The updates are right, but tdref never saw it explore.")
        if self._spares_greedy and plain and not sparing:
            grounds = (
                "The expectation gives ε to the non-greedy actions alone; the policy does not."
            )
            return failure(grounds, "expectation-weights")
        warns = (sparing and not plain and not hidden) or self._spares_greedy
        return Finding("pass", warnings=["explores-non-greedy-only"] * warns)

    def _known_rates(self) -> Iterator[Bounds]:
        """Give each account of ε that right code may have followed."""
        first, hints = self._runs[0], self._hints
        varying = varying_series(first, "epsilon")
        for name in first.series:
            named = role_of_series(name) == "epsilon" and not self._firm
            if (name in varying or named) and all(name in run.series for run in self._runs):
                yield _following(name)
        if self._firm:
            floor = EPSILON_FLOOR if hints.schedules else 1.0
            yield lambda run, t: (floor * run.rates["epsilon"], run.rates["epsilon"])
        elif literal := hints.literal_epsilon:
            yield from map(_steady, {literal: 0, min(literal, 1 - literal): 0})
        elif not varying:
            yield lambda run, t: (run.rates["epsilon"], run.rates["epsilon"])
            yield from map(_steady, [one for one in hints.constants if 0 < one <= 0.5][:12])

    def _has_hidden_schedule(self) -> bool:
        seen = {name.rpartition(".")[2] for name in self._runs[0].series}
        return any(name not in seen for name in self._hints.schedules)

    def _epsilon_falls(self) -> bool:
        series = varying_series(self._runs[0], "epsilon").items()
        return any(role_of_series(name) == "epsilon" and one[-1] < one[0] for name, one in series)

    def _misfit(self, bounds: Bounds, share: float) -> tuple[str, Surprise] | None:
        """Test how often it explored, if a random action is non-greedy with chance `share`."""
        groups: dict[str, list[Event]] = {}
        for run, one in self._choices:
            least, greatest = bounds(run, one.time)
            event = Event(one.explores, least * share, greatest * share)
            setting = f"With ε = {run.rates['epsilon']}" if self._firm else "In one run"
            for group in (
                "In all",
                setting + " " * self._runs.index(run),
                f"{setting}, where action {run.action_names[one.greedy]} was best",
                f"{setting}, in state {run.state_names[one.state]}",
                f"{setting}, where {'some' if max(one.row) > 0 else 'no'} value was above 0",
                f"{setting}, {'on' if one.opens_episode else 'after'} an episode's first step",
            ):
                groups.setdefault(group, []).append(event)
        for name, events in sorted(groups.items(), key=lambda pair: pair[0] == "In all"):
            if found := surprise(events, MAIN_TEST) if name == "In all" else surprise(events):
                return name.strip(), found
        return None

    def _wrong_rate(self, known: list[Bounds], hidden: bool) -> Finding | None:
        share = 1 - 1 / self._n
        explored = [[one.decision.explores for one in group] for group in self._by_run]
        high, low = explored[0], explored[-1]
        misfit = self._misfit(known[0], share) if known else None
        grounds = _counted(*misfit) if misfit else f"It explored {sum(low)} times in {len(low)}."
        if not any(high + low):
            return None if hidden else failure(grounds, "never-explores")
        inverted = any(not self._misfit(_inverse(one), s) for one in known for s in (share, 1.0))
        if hidden:  # a fit may then be luck, so it must also explore more where ε is less
            grows = exceeds(high[len(high) // 2 :], high[: len(high) // 2])
            inverted = (self._firm and exceeds(low, high)) or (inverted and grows)
        if inverted:
            if self._hints.epsilon_may_mean_greed and not self._epsilon_falls():
                text = "ε seems to be the chance of acting greedily here; in the book it is the "
                return Finding("unchecked", f"{text}chance of exploring. {grounds}")
            return failure(grounds, "epsilon-inverted")
        if hidden:
            greedy = surprise(Event(not one, 0, 1 / self._n) for one in low)
            unknown = "The updates are right, but tdref never saw it prefer the greedy action."
            return None if greedy else Finding("unchecked", unknown)
        own = [one for one in self._hints.constants if one not in self._runs[0].rates.values()]
        steady = (_steady(value) for value in own if 0 < value < 1)
        ignored = self._firm and any(not self._misfit(one, share) for one in steady)
        return failure(grounds, *["epsilon-ignored"] * ignored)

    def _rival_rule(self, blatant_only: bool) -> Finding | None:
        """Find a wrong rule that predicts the actions better than the greedy one does."""
        found = []
        choices = self._choices if blatant_only else self._by_run[-1]
        for rule in dict.fromkeys(rule for _, one in choices for rule in one.rivals):
            differing = [
                one for _, one in choices if one.rivals.get(rule, one.greedy) != one.greedy
            ]
            followed = [one.action == one.rivals[rule] for one in differing]
            greedy = sum(not one.explores for one in differing)
            counts = surprise(Event(one, 0, max(1 / self._n, 1 / 3)) for one in followed)
            share = 0.5
            if blatant_only:  # no way of exploring, ε-greedy or not, favours the worst action
                share = 0 if rule[0] == "greedy-picks-worst" else 0.8
            if counts and sum(followed) > max(2 * greedy, share * len(followed)):
                found.append((sum(followed) / len(followed), rule[0], counts))
        varied = len({(one.state, one.action) for _, one in choices}) > 2 * self._runs[0].n_states
        if not found or (blatant_only and not varied):
            return None
        _, mistake, counts = max(found)
        return failure(
            f"The updates are right, but the actions are not. Of {counts.trials} choices in which "
            f"this mistake would change the action, {counts.happened} went the mistake's way.",
            mistake,
        )

    def _uneven(self) -> Finding | None:
        """Whatever ε is, the actions that are not greedy must be equally likely."""
        explored = [one for _, one in self._choices if one.explores]
        even, names = 1 / max(1, self._n - 1), self._runs[0].action_names
        tests = {
            f"action {names[action]}": [
                one.action == action for one in explored if one.greedy != action
            ]
            for action in range(self._n)
        }
        distinct = [one for one in explored if len(set(one.row)) == self._n]
        tests["the second-best action"] = [o.row[o.action] == sorted(o.row)[-2] for o in distinct]
        tests["the worst action"] = [o.row[o.action] == min(o.row) for o in distinct]
        for name, taken in sorted(tests.items(), key=lambda test: any(test[1])):
            if counts := surprise(Event(one, even, even) for one in taken):
                grounds = (
                    f"The updates are right, but exploring is uneven: it took {name} in "
                    f"{counts.happened} of {counts.trials} cases, "
                    f"where about {counts.expected:.0f} were due."
                )
                return failure(grounds, *["explores-some-actions"] * (counts.happened == 0))
        return None


def _span(values: list[float]) -> tuple[float, float]:
    return min(values), max(values)


def _steady(value: float) -> Bounds:
    return lambda run, t: (value, value)


def _following(name: str) -> Bounds:
    return lambda run, t: _span(run.series[name][max(0, t - 1) : t + 1])


def _inverse(bounds: Bounds) -> Bounds:
    return lambda run, t: _span([1 - value for value in bounds(run, t)])


def _counted(where: str, counts: Surprise) -> str:
    return (
        f"The updates are right, but the actions are not ε-greedy. {where}, {counts.happened} of "
        f"{counts.trials} actions were not greedy, where about {counts.expected:.0f} were due."
    )
