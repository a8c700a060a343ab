"""A run seen through one table, or one pair of tables: what changed after each step."""

import struct
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, groupby
from math import isfinite
from typing import NamedTuple

from tdref.homework.recording import Hints, Run, Step, Table
from tdref.homework.roles import TABLES, role_of
from tdref.homework.updates import Key, Values

TOLERANCE = 1e-9
SINGLE_PRECISION_TOLERANCE = 2e-5
_MAX_TABLES = 6


class Moment(NamedTuple):
    """The counts that a schedule may depend on; the last three are visits, from 1."""

    time: int
    episode: int
    tick: int
    entry: int
    pair: int
    state: int


@dataclass(eq=False)
class Trace:
    """The training steps of a run. `times` gives each one's place among all the recorded steps."""

    run: Run
    tables: tuple[Table, ...]
    tolerance: float
    steps: list[Step] = field(default_factory=list)
    times: list[int] = field(default_factory=list)
    changes: list[dict[Key, float]] = field(default_factory=list)
    # Entries that were never seen before their first update are taken to have had the `default`.
    initial: dict[Key, float] = field(default_factory=dict)
    default: float | None = None
    starts_at_random: bool = False
    complete: bool = True
    _misread: dict[object, list[Step]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        """The number of entries for each state."""
        return self.tables[0].width

    @property
    def terminal(self) -> int:
        """The terminal state."""
        return self.run.n_states - 1

    @property
    def is_named(self) -> bool:
        """Whether the code itself marks these as its values, by name or by returning them."""
        names = (table.name.partition("[")[0] for table in self.tables)
        return all(t.returned for t in self.tables) or all(role_of(n) in TABLES for n in names)

    def start(self, default: float) -> "Entries":
        """Give the table as it was before the first update."""
        halves, states = range(len(self.tables)), range(self.run.n_states)
        keys = [(h, s, a) for h in halves for s in states for a in range(self.width)]
        return Entries({key: self.initial.get(key, default) for key in keys}, self.width)

    def close(self, first: float, second: float, scale: float = 0.0) -> bool:
        """Whether two values differ by no more than rounding."""
        return abs(first - second) <= self.tolerance * max(1.0, abs(first), scale)

    def steps_as(self, change: Callable[[list[Step]], list[Step]] | None) -> list[Step]:
        """Give the steps as code that misreads each episode in this way takes them to be."""
        if change and change not in self._misread:
            episodes = (self.steps[one.start : one.stop] for one in self.episodes)
            self._misread[change] = [step for episode in episodes for step in change(episode)]
        return self._misread[change] if change else self.steps

    @cached_property
    def episodes(self) -> list[range]:
        """The positions of each episode's steps."""
        positions = range(len(self.steps))
        groups = (list(g) for _, g in groupby(positions, lambda t: self.steps[t].episode))
        return [range(group[0], group[-1] + 1) for group in groups]

    @cached_property
    def moments(self) -> list[Moment]:
        """The counts at each step, for a method that updates at every step."""
        visits: Counter[object] = Counter()
        moments = []
        for number, episode in enumerate(self.episodes):
            for tick, t in enumerate(episode):
                step = self.steps[t]
                pair = (step.state, step.action if self.width > 1 else 0)
                places = ((int((1, *pair) in self.changes[t]), *pair), pair, step.state)
                visits.update(places)
                moments.append(Moment(t, number, tick, *(visits[place] for place in places)))
        return moments

    @property
    def is_live(self) -> bool:
        """Whether the table was there while the code trained."""
        return any(
            time < len(self.run.steps) for table in self.tables for time, _, _ in table.writes
        )

    @cached_property
    def is_stepwise(self) -> bool:
        """Whether it changes along the way, so that a wrong theory fails early and costs little."""
        return sum(map(bool, self.changes)) > 1

    @cached_property
    def is_fractional(self) -> bool:
        """Whether it is ever given a value that is not a whole number."""
        return any(isfinite(value) and value % 1 for one in self.changes for value in one.values())

    @cached_property
    def one_step_share(self) -> float:
        """The share of steps after which exactly one entry changed."""
        return sum(len(one) == 1 for one in self.changes) / max(1, len(self.steps))

    @property
    def likelihood(self) -> tuple[bool, bool, bool, float]:
        """How much this looks like the table that is being learned."""
        changed = sum(map(bool, self.changes))
        return changed > 0 and self.is_named, changed > 1, self.is_fractional, self.one_step_share

    def follows_the_steps(self) -> bool:
        """Whether changes fall where the steps were, as they do if tdref reads the table right."""
        near = []
        for episode in self.episodes:
            visited = {s for t in episode for s in (self.steps[t].state, self.steps[t].next_state)}
            for t in episode:
                step, changed = self.steps[t], {state for _, state, _ in self.changes[t]}
                previous = self.steps[t - 1]
                around = {step.state, step.next_state, previous.state, previous.next_state}
                around = visited if t == episode[-1] else {*around, self.steps[episode[0]].state}
                near += [bool(changed & around)] if changed else []
        return sum(near) >= 0.95 * len(near)


class Entries(dict[Key, float]):
    """The values of every entry at one time."""

    def __init__(self, values: dict[Key, float], width: int) -> None:
        super().__init__(values)
        self._actions = range(width)

    def row(self, table: int, state: int) -> Values:
        """Give one state's values."""
        return tuple([self[table, state, action] for action in self._actions])

    def with_(self, values: dict[Key, float]) -> "Entries":
        """Give a copy in which some entries differ."""
        return Entries(self | values, len(self._actions)) if values else self


def single_traces(run: Run, hints: Hints) -> list[Trace]:
    """Give a trace for each table, the likeliest first, leaving out counts and greedy policies."""
    traces = [_trace(run, (table,), hints) for table in run.tables]
    valued = [one for one in traces if one.is_fractional or role_of(one.tables[0].name) in TABLES]
    traces = valued if any(any(one.changes) for one in valued) else traces
    return sorted(traces, key=lambda one: one.likelihood, reverse=True)


def paired_traces(run: Run, singles: list[Trace], hints: Hints) -> list[Trace]:
    """Give a trace for each pair of action-value tables, the likeliest first."""
    live = [one.tables[0] for one in singles if one.is_live and one.width > 1][:_MAX_TABLES]
    ordered = [table for table in run.tables if any(table is one for one in live)]
    traces = [_trace(run, pair, hints) for pair in combinations(ordered, 2)]
    return sorted(traces, key=lambda one: one.likelihood[1:], reverse=True)


def _trace(run: Run, tables: tuple[Table, ...], hints: Hints) -> Trace:
    values = [value for table in tables for _, _, value in table.writes]
    single = hints.single_precision or _are_single_precision(values)
    trace = Trace(run, tables, SINGLE_PRECISION_TOLERANCE if single else TOLERANCE)
    changes: list[dict[Key, float]] = [{} for _ in run.steps]
    first_use: dict[tuple[int, int], int] = {}
    for t, step in enumerate(run.steps):
        first_use.setdefault((step.state, step.action if trace.width > 1 else 0), t)
    late, seen = [], set()
    for half, table in enumerate(tables):
        for time, entry, value in table.writes:
            key = (half, *divmod(entry, table.width))
            if key not in seen and time <= first_use.get(key[1:], time):
                trace.initial[key] = value
                late += [value] if time else []
            elif time:
                changes[time - 1][key] = value
            seen.add(key)
    lacking = len(trace.initial) < len(tables) * trace.width * trace.terminal
    trace.starts_at_random = hints.random_start and (lacking or bool(late))
    trace.default = late[0] if len(set(late)) == 1 and not trace.starts_at_random else None
    _drop_first_sightings(trace, changes)
    _keep_training_steps(trace, changes)
    return trace


def _drop_first_sightings(trace: Trace, changes: list[dict[Key, float]]) -> None:
    """An entry that turns up with the default value has been looked at, not updated."""
    known = set(trace.initial)
    for change in changes:
        for key in [key for key in change if key not in known]:
            known.add(key)
            if change[key] == (trace.default or 0.0):
                trace.initial[key] = change.pop(key)


def _are_single_precision(values: list[float]) -> bool:
    fractions = [value for value in values[-40:] if abs(value) < 1e30 and value % 1]
    return len(fractions) > 5 and all(
        struct.unpack("f", struct.pack("f", v))[0] == v for v in fractions
    )


def _keep_training_steps(trace: Trace, changes: list[dict[Key, float]]) -> None:
    """Leave out the episodes that only test the policy, and all that follows a fresh start."""
    run = trace.run
    positions = range(len(run.steps))
    episodes = [list(g) for _, g in groupby(positions, lambda t: run.steps[t].episode)]
    sites = [run.steps[episode[0]].site for episode in episodes]
    changed = Counter(s for s, e in zip(sites, episodes, strict=True) if any(changes[t] for t in e))
    learning = {site for site, count in changed.items() if count > max(1, sites.count(site) // 4)}
    current, kept, moved = dict(trace.initial), 0, False
    for episode, site in zip(episodes, sites, strict=True):
        for t in episode:
            current |= changes[t]
        last = changes[episode[-1]]
        restarts = (
            len(last) > 2
            and kept >= 4
            and (
                all(trace.initial.get(key, 0.0) == value for key, value in current.items())
                or (
                    len(last) > 0.6 * len(current)
                    and trace.changes
                    and max(map(len, trace.changes)) == 1
                )
            )
        )
        overruns = (
            kept + 1 == run.episodes_asked and episode is not episodes[-1] and not run.finished
        )
        if moved and (restarts or overruns):
            trace.complete = False
            return
        if site in (learning or sites[:1]):
            kept += 1
            trace.times += episode
            trace.steps += [run.steps[t] for t in episode]
            trace.changes += [changes[t] for t in episode]
        elif trace.changes:
            trace.changes[-1] = trace.changes[-1] | last
        moved = moved or any(changes[t] for t in episode)
    trace.complete = run.finished
