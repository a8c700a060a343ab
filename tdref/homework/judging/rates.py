"""The values that α, γ and ε may have had: as given, as seen in a variable, or as inferred."""

from collections.abc import Iterable
from itertools import pairwise

from tdref.homework.judging.theory import Rate
from tdref.homework.judging.trace import Moment, Trace
from tdref.homework.recording import Hints, Run
from tdref.homework.roles import RATES, role_of

AVERAGE = Rate("average", lambda moment: (1 / moment.entry,), 1.0)

_MAX_CONSTANTS = 8
_MIN_REPEATS = 12
_COUNTS = ("episode", "entry", "pair", "state", "tick")


def role_of_series(name: str) -> str | None:
    """Give the role of the variable that a series was read from."""
    return role_of(name.rpartition(".")[2])


def varying_series(run: Run, role: str) -> dict[str, list[float]]:
    """Give the variables that change over the run and may hold this rate."""
    return {
        name: values
        for name, values in run.series.items()
        if len(set(values)) > 1
        and (role_of_series(name) == role or role_of_series(name) not in RATES)
    }


def constants(run: Run, hints: Hints, role: str) -> list[Rate]:
    """Give the numbers in the code that may be this rate, those named as it first."""
    named = [values[0] for name, values in run.series.items() if role_of_series(name) == role]
    others = {value for other, value in run.rates.items() if other != role}
    ordered = sorted(hints.constants, key=lambda value: (value < 0.5) == (role == "gamma"))
    usable = [value for value in (*named, *ordered) if 0 < value < 1 and value not in others]
    values = list(dict.fromkeys(usable))[:_MAX_CONSTANTS]
    return [Rate.fixed(value) for value in values]


def candidates(trace: Trace, hints: Hints, role: str, by_episode: bool) -> list[Rate]:
    """Give the rates that right code may have used, short of inferring one."""
    run = trace.run
    found = [Rate.fixed(run.rates[role], "given")]
    if role not in run.firm:
        found = [*constants(run, hints, role), *found, *[Rate.fixed(1.0)] * (role == "gamma")]
    for values in varying_series(run, role).values() if role != "gamma" else ():
        if role == "epsilon" or all(later <= earlier for earlier, later in pairwise(values)):
            found += _series_rates(trace, values, by_episode)
    return found


def _series_rates(trace: Trace, values: list[float], by_episode: bool) -> list[Rate]:
    """A variable is seen before and after an update, and either may be the value that was used."""

    def rate(*offsets: int) -> Rate:
        def at(moment: Moment) -> tuple[float, ...]:
            return tuple({values[trace.times[moment.time] + one]: 0 for one in offsets})

        return Rate("series", at, values[0])

    return [rate(0), rate(1)] if by_episode else [rate(0, 1)]


def infer(
    samples: Iterable[tuple[Moment, float, float]], tolerance: float, patient: bool
) -> Rate | None:
    """Find the law of a rate that was solved for: constant, or a function of one count.

    Unless `patient`, a rate that has stood still for a while is taken to be constant.
    """
    slack = 500 * tolerance
    values: list[tuple[float, float]] = []
    laws: dict[str, dict[int, tuple[float, float]]] = {count: {} for count in (*_COUNTS, "time")}
    for moment, value, sureness in samples:
        if not -slack <= value <= 1 + slack:
            return None
        if values and value > values[-1][1] + slack:
            laws.pop("time", None)  # any numbers are a function of time, so these have to fall
        values.append((sureness, min(1.0, max(0.0, value))))
        for count, law in list(laws.items()):
            known = law.setdefault(getattr(moment, count), values[-1])
            law[getattr(moment, count)] = max(known, values[-1])
            if abs(known[1] - value) > slack:
                del laws[count]
        if not laws:
            return None
        if not patient and len(values) == 2 * _MIN_REPEATS and _is_steady(values, slack):
            break
    if len(values) < 2 * _MIN_REPEATS:
        return None
    if _is_steady(values, slack):
        return Rate.fixed(max(values)[1])
    tested = (c for c, law in laws.items() if c == "time" or len(values) - len(law) >= _MIN_REPEATS)
    count = next(tested, "")
    return (
        _lawful({n: value for n, (_, value) in sorted(laws[count].items())}, count)
        if count
        else None
    )


def _is_steady(values: list[tuple[float, float]], slack: float) -> bool:
    surest = max(values)[1]
    return all(abs(value - surest) <= slack for _, value in values)


def _lawful(law: dict[int, float], count: str) -> Rate:
    def at(moment: Moment) -> tuple[float, ...]:
        n = getattr(moment, count)
        return (law[n],) if n in law else ()

    values = list(law.values())
    rises = values[-1] > max(values[: len(values) // 2 + 1])
    return Rate("rising" if rises else "law", at, values[0])
