"""Step sizes and exploration rates that change as learning goes on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable

from tdref.arithmetic import Real


class Clock:
    """How far one learner has come. Schedules hold no counts, so runs can share them."""

    def __init__(self) -> None:
        self.episode = 1
        self.visits: dict[Hashable, int] = {}


class Schedule(ABC):
    """A rate as a function of a count that starts at 1."""

    def __init__(self, rate: Callable[[int], Real]) -> None:
        if not callable(rate):
            raise ValueError(f"a schedule takes a function of the count, not {rate!r}")
        self.rate = rate

    @abstractmethod
    def use(self, clock: Clock, place: Hashable) -> Real:
        """Give the rate for one more use at `place`."""


class ByEpisode(Schedule):
    """`rate(k)` throughout the learner's k-th episode."""

    def use(self, clock: Clock, place: Hashable) -> Real:
        return self.rate(clock.episode)


class ByVisit(Schedule):
    """`rate(n)` on the n-th visit: to a table entry for α, and to a state for ε."""

    def use(self, clock: Clock, place: Hashable) -> Real:
        n = clock.visits[place] = clock.visits.get(place, 0) + 1
        return self.rate(n)
