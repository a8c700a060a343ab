"""The random walk of Examples 6.2 and 7.1."""

from fractions import Fraction
from itertools import count, islice, product
from string import ascii_uppercase

from tdref.arithmetic import Real, check_count, check_finite
from tdref.environment import Environment, unknown_state
from tdref.experience import TERMINAL
from tdref.outcomes import Outcome

HALF = Fraction(1, 2)


class RandomWalk(Environment[str, str]):
    """Step left or right, by the toss of a coin, until falling off an end.

    States: "A" to "E" from the left, starting in the middle; after "Z" come "AA", "AB", ...
    Actions: only "walk", so every policy is the same.
    Rewards: `left_reward` or `right_reward` on leaving at that end, and otherwise 0.
    Ends: off either end. Figure 7.2 has `RandomWalk(19, left_reward=-1)`.
    """

    def __init__(self, size: int = 5, *, left_reward: Real = 0, right_reward: Real = 1) -> None:
        """An even `size` has two middle states, and starts in either."""
        self.size = check_count("size", size)
        self.left_reward = check_finite("left_reward", left_reward)
        self.right_reward = check_finite("right_reward", right_reward)
        words = (word for n in count(1) for word in product(ascii_uppercase, repeat=n))
        self._names = ["".join(word) for word in islice(words, self.size)]
        self._place = {name: place for place, name in enumerate(self._names)}

    def states(self) -> list[str]:
        return list(self._names)

    def starts(self) -> list[tuple[Real, str]]:
        left, right = self._names[(self.size - 1) // 2], self._names[self.size // 2]
        return [(1, left)] if left == right else [(HALF, left), (HALF, right)]

    def actions(self, state: str) -> tuple[str, ...]:
        if state not in self._place:
            raise unknown_state(state, self)
        return ("walk",)

    def outcomes(self, state: str, action: str) -> list[Outcome[str]]:
        self.check_action(state, action)
        place = self._place[state]
        return [self._arrive(place - 1), self._arrive(place + 1)]

    def _arrive(self, place: int) -> Outcome[str]:
        if place < 0:
            return HALF, self.left_reward, TERMINAL
        if place == self.size:
            return HALF, self.right_reward, TERMINAL
        return HALF, 0, self._names[place]
