"""Jack's car rental, Example 4.2, with the afterstates of Exercise 6.14."""

from itertools import product
from math import exp, fsum
from random import Random

from tdref.arithmetic import Real, check_count, check_finite
from tdref.chance import Lottery
from tdref.environment import Environment, Move, Simulator
from tdref.outcomes import Outcome
from tdref.tables import UnknownAction

Cars = tuple[int, int]
Day = dict[tuple[int, int], float]
"""At one site: {(cars rented, cars there in the evening): probability}."""

RENT = 10
MOVING_COST = 2


class CarRental(Environment[Cars, int]):
    """Move cars overnight between two sites, to meet the next day's Poisson requests.

    States: (cars, cars) at the end of a day, starting anywhere with equal chance.
    Actions: how many cars go from the first site to the second; negative is the other way.
    Rewards: +10 for each car rented, −2 for each car moved. `outcomes` gives the mean reward on
        the way to each next state, and a simulation draws the rentals themselves.
    Ends: never; the book has γ = 0.9.
    """

    def __init__(
        self,
        capacity: int = 20,
        most_moved: int = 5,
        requests: tuple[float, float] = (3, 4),
        returns: tuple[float, float] = (3, 2),
    ) -> None:
        """`requests` and `returns` are the daily means at the two sites."""
        self.capacity = check_count("capacity", capacity)
        self.most_moved = check_count("most_moved", most_moved)
        for name, means in ("requests", requests), ("returns", returns):
            if len(means) != 2 or any(check_finite(name, mean) < 0 for mean in means):
                raise ValueError(f"{name} must be two means from 0 up, not {means!r}")
        counts = range(capacity + 1)
        self._states = {cars: cars for cars in product(counts, counts)}
        self._days = [
            [_day(cars, capacity, asked, returned) for cars in counts]
            for asked, returned in zip(requests, returns, strict=True)
        ]
        self._evenings = [[_evenings(day, capacity) for day in site] for site in self._days]

    def states(self) -> list[Cars]:
        return [(first, second) for first, second in self._states]

    def starts(self) -> list[tuple[Real, Cars]]:
        return [(1 / len(self._states), state) for state in self.states()]

    def actions(self, state: Cars) -> range:
        if state not in self._states:
            raise ValueError(f"{state!r} is not two counts of cars from 0 to {self.capacity}")
        return range(-min(state[1], self.most_moved), min(state[0], self.most_moved) + 1)

    def afterstate(self, state: Cars, action: int) -> tuple[Real, Cars]:
        """Give what is certain about a move: its cost, as a reward, and the morning's stock."""
        if action not in self.actions(state):
            raise UnknownAction.of(action, state, self.actions(state))
        morning = min(state[0] - action, self.capacity), min(state[1] + action, self.capacity)
        return -MOVING_COST * abs(action), morning

    def outcomes(self, state: Cars, action: int) -> list[Outcome[Cars]]:
        moving, (first, second) = self.afterstate(state, action)
        both = product(self._evenings[0][first], self._evenings[1][second])
        return [
            (p1 * p2, moving + income1 + income2, evening)
            for ((p1, income1), (p2, income2)), evening in zip(both, self._states, strict=True)
            if p1 and p2
        ]

    def simulator(self, rng: Random) -> Simulator[Cars, int]:
        starts = Lottery("the start states", self.starts())
        first_site, second_site = (
            [Lottery("a day", zip(day.values(), day, strict=True)) for day in site]
            for site in self._days
        )

        def step(state: Cars, action: int) -> Move[Cars]:
            moving, (first, second) = self.afterstate(state, action)
            rented1, first = first_site[first].draw(rng)
            rented2, second = second_site[second].draw(rng)
            return moving + RENT * (rented1 + rented2), (first, second), False

        return lambda: starts.draw(rng), step


def _poisson(mean: float, most: int) -> list[float]:
    """The chances of 0, 1, ... `most`, the last of which takes the whole tail."""
    chances = []
    chance = exp(-mean)
    for count in range(1, most + 1):
        chances.append(chance)
        chance *= mean / count
    return [*chances, max(0.0, 1 - fsum(chances))]


def _day(cars: int, capacity: int, requests: float, returns: float) -> Day:
    """Requests beyond the stock are lost, and so are returned cars beyond the capacity."""
    return {
        (rented, cars - rented + returned): p_rented * p_returned
        for rented, p_rented in enumerate(_poisson(requests, cars))
        for returned, p_returned in enumerate(_poisson(returns, capacity - (cars - rented)))
    }


def _evenings(day: Day, capacity: int) -> list[tuple[float, float]]:
    """For each evening's count: its chance, and the mean income of the days that end with it."""
    chances, incomes = [0.0] * (capacity + 1), [0.0] * (capacity + 1)
    for (rented, evening), p in day.items():
        chances[evening] += p
        incomes[evening] += p * RENT * rented
    return [(p, income / p if p else 0.0) for p, income in zip(chances, incomes, strict=True)]
