"""Look for a theory that explains a run: the book's algorithm, or one with a known mistake."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product

from tdref.homework.algorithms import DOUBLE, EXPECTED, MONTE_CARLO, TD_CONTROL, TD_PREDICTION
from tdref.homework.catalogue import Change
from tdref.homework.judging import rates
from tdref.homework.judging.mc_replay import MonteCarloReplay, OffPolicyReplay
from tdref.homework.judging.td_replay import TDReplay
from tdref.homework.judging.theory import BOOK, Fit, Rate, Theory
from tdref.homework.judging.trace import Trace, paired_traces, single_traces
from tdref.homework.recording import Hints, Run
from tdref.homework.roles import RATES

_VISITS = ("every visit", "first visit", "every visit, backwards")
_FORMS = {
    "off_policy_td0": ("ratio on error", "ratio on target"),
    "mc_prediction": _VISITS,
    "mc_control": _VISITS,
    "off_policy_mc_control": ("given behaviour", "uniform", "first best", "shared best"),
    "expected_sarsa": ("given policy", "", "spares greedy"),
    "double_expected_sarsa": ("given policy", "", "sum", "spares greedy", "sum, spares greedy"),
}
"""The right ways of doing each algorithm that give different numbers."""

_UNUSED = Rate.fixed(0.5)
_SUSPECTS = 2


def replay(trace: Trace, theory: Theory) -> TDReplay | MonteCarloReplay:
    """Give the replay that suits the theory's algorithm."""
    if theory.algorithm == "off_policy_mc_control":
        return OffPolicyReplay(trace, theory)
    return (MonteCarloReplay if theory.algorithm in MONTE_CARLO else TDReplay)(trace, theory)


class Search:
    """The theories for one run."""

    def __init__(self, run: Run, hints: Hints, known: Theory | None = None) -> None:
        """A run too short to infer a schedule from borrows the one `known` from a longer run."""
        self.run, self._hints, self._known = run, hints, known
        self.singles = single_traces(run, hints)
        self._books: dict[str, Fit | None] = {}

    @cached_property
    def _pairs(self) -> list[Trace]:
        return paired_traces(self.run, self.singles, self._hints)

    def traces(self, algorithm: str) -> list[Trace]:
        """Give the traces whose tables have the shape that the algorithm needs."""
        if algorithm in DOUBLE:
            return self._pairs
        if algorithm == "off_policy_td0" and "policy" not in self.run.policies:
            return []
        if algorithm == "mc_prediction":  # of state values or of action values
            return self.singles
        if algorithm in TD_CONTROL:  # a table that is seen only at the end is a copy
            return [one for one in self.singles if one.width > 1 and one.is_live]
        return [one for one in self.singles if (one.width == 1) == (algorithm in TD_PREDICTION)]

    def book(self, algorithm: str) -> Fit | None:
        """Give a fit of the right algorithm that holds, or else the one that lasts longest."""
        if algorithm not in self._books:
            self._books[algorithm] = self._best_book(algorithm)
        return self._books[algorithm]

    def _best_book(self, algorithm: str) -> Fit | None:
        traces, failed = self.traces(algorithm), []
        for infers in (False, True):
            for trace in [one for one in traces if one.is_stepwise or not infers]:
                for fit in self._fits(trace, algorithm, BOOK, infers) if any(trace.changes) else ():
                    if fit.holds:
                        return fit
                    failed += [fit] if trace is traces[0] and fit.mismatch and not infers else []
        return max(failed, key=lambda fit: fit.verified, default=None)

    def explain(self, algorithm: str, change: Change, infers: bool = False) -> Fit | None:
        """Give a fit that holds for the algorithm with this change, and given or inferred rates."""
        for trace in [one for one in self.traces(algorithm)[:_SUSPECTS] if any(one.changes)]:
            fits = (
                self._fits(trace, algorithm, change, infers)
                if trace.is_stepwise or not infers
                else ()
            )
            if fit := next((one for one in fits if one.holds), None):
                return fit
        return None

    def _fits(self, trace: Trace, algorithm: str, change: Change, infers: bool) -> Iterator[Fit]:
        theories = self._theories(trace, algorithm, change)
        for theory in self._inferred(trace, list(theories)) if infers else theories:
            # A table that has reached infinity, or a rate out of range, is refused by the learners.
            with suppress(ValueError, ArithmeticError):
                yield replay(trace, theory).fit()

    def _theories(self, trace: Trace, algorithm: str, change: Change) -> Iterator[Theory]:
        for form in self._forms(algorithm, change):
            alphas, gammas, epsilons = (
                self._rates(trace, algorithm, form, change, r) for r in RATES
            )
            for default, alpha, gamma, epsilon in product(
                self._defaults(trace, change), alphas, gammas, epsilons
            ):
                yield Theory(algorithm, form, alpha, gamma, epsilon, default, change)

    def _forms(self, algorithm: str, change: Change) -> list[str]:
        forms, run = list(_FORMS.get(algorithm, [""])), self.run
        for form, role in (("given behaviour", "behavior"), ("given policy", "policy")):
            if form in forms and role not in run.policies:
                forms.remove(form)
        if "given behaviour" in forms and run.supplied_policies:
            return ["given behaviour"]
        if not (self._hints.uses_epsilon or self._hints.literal_epsilon):
            forms = [form for form in forms if not form.endswith("best")]
        if known := self._known:  # in a short run, another form may fit all but the cut-off steps
            forms.sort(key=lambda form: form != known.form)
        return [form for form in forms if change is BOOK or "spares" not in form]

    def _rates(
        self, trace: Trace, algorithm: str, form: str, change: Change, role: str
    ) -> list[Rate]:
        run, hints = self.run, self._hints
        unused = {
            "alpha": algorithm == "off_policy_mc_control",
            "epsilon": not (algorithm in EXPECTED or form.endswith("best"))
            or form == "given policy",
        }
        if unused.get(role):
            return [] if change.ignores == role else [_UNUSED]
        if change.ignores == role:
            others = [*rates.constants(run, hints, role), *[Rate.fixed(1.0)] * (role != "epsilon")]
            return [one for one in others if role in run.firm and one.first != run.rates[role]]
        found = rates.candidates(trace, hints, role, algorithm in MONTE_CARLO)
        by_average = algorithm in MONTE_CARLO and not hints.uses_alpha and change is not BOOK
        if not trace.is_stepwise:  # each theory then costs a whole replay
            found = found[: 0 if role == "alpha" and by_average else 3]
        if self._known:
            known = getattr(self._known, role)
            found.sort(key=lambda one: one.kind != known.kind)
            if known.kind in ("law", "constant"):
                found.insert(0, known)
        if role == "alpha" and algorithm in MONTE_CARLO:
            return [*found, rates.AVERAGE] if role in run.firm else [rates.AVERAGE, *found]
        return found

    def _defaults(self, trace: Trace, change: Change) -> list[float]:
        """Give what an entry may have held before it was first seen."""
        if trace.default is not None or len(trace.initial) == len(trace.start(0.0)):
            return [trace.default or 0.0]
        return list(dict.fromkeys([0.0, *self._hints.constants[: 12 * (change is BOOK)]]))

    def _inferred(self, trace: Trace, theories: list[Theory]) -> Iterator[Theory]:
        """Free one rate at a time, and keep the theories for which it follows a law."""
        algorithm = theories[0].algorithm if theories else ""
        # Without an α in the code, a Monte Carlo step other than 1/n is a miscounted average.
        if algorithm in MONTE_CARLO and (algorithm.startswith("off") or not self._hints.uses_alpha):
            return
        # Mistakes are many, so each gets only a short look for a rate that moves.
        patient = bool(theories) and theories[0].change is BOOK
        frees_epsilon = algorithm in EXPECTED and (patient or self._hints.schedules)
        for role in ("alpha", "epsilon") if frees_epsilon else ("alpha",):
            freed = (
                one.with_rate(role, _UNUSED)
                for one in theories
                if one.default == theories[0].default
            )
            for theory in dict.fromkeys(freed):
                with suppress(ValueError, ArithmeticError):
                    samples = replay(trace, theory).sample(role)
                    rate = rates.infer(samples, trace.tolerance, patient)
                    free = role not in self.run.firm and rate and 1e-6 < rate.first < 1 - 1e-6
                    if rate and (
                        rate.kind != "constant" or (free and not self._is_another(rate, role))
                    ):
                        yield theory.with_rate(role, rate)

    def _is_another(self, rate: Rate, role: str) -> bool:
        """Whether the code took ε for α, say, and no variable shows that it meant to."""
        run = self.run
        named = [one[0] for name, one in run.series.items() if rates.role_of_series(name) == role]
        others = [value for other, value in run.rates.items() if other != role]
        return any(abs(rate.first - value) < 1e-6 and value not in named for value in others)


def all_hold(searches: list[Search], algorithm: str) -> list[Fit]:
    """Give a fit of the book's algorithm for each run, or none unless all of them hold."""
    fits = []
    for search in searches:
        fit = search.book(algorithm)
        if fit is None or not fit.holds:
            return []
        fits.append(fit)
    return fits
