"""The plain data that driving hands to judging. States and actions are numbered from 0."""

from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Literal, NamedTuple, TypeAlias

Purpose: TypeAlias = Literal["mixed", "negative", "time_limit", "shared_terminal", "ties"]
Matrix: TypeAlias = list[list[float]]

MAIN_PURPOSES: tuple[Purpose, ...] = ("mixed", "negative")
EPISODES = 104
"""How many episodes the code is asked for."""
EPSILON_FLOOR = 0.9
"""A decaying ε is asked to stop at this share of its start, so that exploring stays testable."""


class Step(NamedTuple):
    """One call of `env.step`; `site` numbers the place in the code that it came from."""

    episode: int
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    site: int


@dataclass
class Table:
    """The history of something shaped like V (width 1) or Q, one entry per state and action.

    A write (time, entry, value) was first seen when `time` steps had been taken. An entry that
    is never written was never there. `returned` means that the code handed this table back.
    """

    name: str
    width: int
    writes: list[tuple[int, int, float]] = field(default_factory=list)
    returned: bool = False
    shares_rows: bool = False


@dataclass
class Run:
    """One training run on one probe. The last of the `n_states` is the terminal state."""

    purpose: Purpose
    n_states: int
    n_actions: int
    rates: dict[str, float]
    # Rates that the code must use, and of those the ones that it took as parameters.
    firm: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)
    episodes_asked: int | None = None
    steps: list[Step] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    # Variables that may be rates, with their value at each step and at the end.
    series: dict[str, list[float]] = field(default_factory=dict)
    policies: dict[str, Matrix] = field(default_factory=dict)
    supplied_policies: bool = False
    chooses_actions: bool = True
    tosses_coin: bool = True
    finished: bool = False
    endless: bool = False
    steps_after_termination: int = 0
    steps_after_time_limit: int = 0
    state_names: list[str] = field(default_factory=list)
    action_names: list[str] = field(default_factory=list)


@dataclass
class Hints:
    """What the source text says, for the cases that a run alone leaves open."""

    constants: list[float] = field(default_factory=list)
    uses_alpha: bool = False
    uses_epsilon: bool = False
    literal_epsilon: float | None = None
    # ε is 0.9 or so and never decays: some courses mean by it the chance of acting greedily.
    epsilon_may_mean_greed: bool = False
    # The variables that are given a scheduled ε; "" for a schedule written inline.
    schedules: list[str] = field(default_factory=list)
    random_start: bool = False
    single_precision: bool = False
    reshapes_rewards: bool = False
    sets_state: bool = False
    names_states: bool = False
    update_lines: list[str] = field(default_factory=list)
    # Lines that only report on training, and raised on the probe.
    left_out: list[str] = field(default_factory=list)


@dataclass
class Subject:
    """A function, class or script to check, and the algorithms that it may be."""

    name: str | None
    line: int | None
    place: str
    claims: list[str]
    expectation: int | None = None
    # Whether its own name makes the claim, and whether its text plainly holds an update.
    is_named: bool = True
    learns: bool = True
    # It is tried for want of any other, though its name is that of a different algorithm.
    names_another: bool = False


@dataclass
class Problem:
    """Why there is nothing to replay. With `mistakes` the fault is the submission's."""

    text: str
    mistakes: list[str] = field(default_factory=list)
    adapter_helps: bool = False

    @classmethod
    def own_fault(cls, error: BaseException) -> "Problem":
        """Own up to an error inside tdref, which says nothing about the submission."""
        *_, (frame, line) = walk_tb(error.__traceback__)
        where = f"{frame.f_globals.get('__name__')}, line {line}"
        return cls(f"tdref itself failed on this code ({where}): {error!r:.200}")


@dataclass
class Recording:
    """All that was seen of one subject."""

    runs: list[Run] = field(default_factory=list)
    hints: Hints = field(default_factory=Hints)
    problem: Problem | None = None
    # Why a mismatch that no known mistake explains might be tdref's own doing.
    doubt: str = ""
