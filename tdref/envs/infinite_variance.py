"""The one-state task of Example 5.5, on which importance sampling can have infinite variance."""

from fractions import Fraction

from tdref.arithmetic import Real, check_unit
from tdref.environment import Environment, unknown_state
from tdref.experience import TERMINAL
from tdref.outcomes import Outcome


class InfiniteVariance(Environment[str, str]):
    """Go left until it pays, or go right and get nothing.

    States: only "s".
    Actions: "left", which returns to "s" with probability `loop`, and "right".
    Rewards: +1 when "left" ends the episode, and otherwise 0.
    Ends: after "right", and after a "left" that does not loop.
    """

    def __init__(self, loop: Real = Fraction(9, 10)) -> None:
        self.loop = check_unit("loop", loop)

    def starts(self) -> list[tuple[Real, str]]:
        return [(1, "s")]

    def actions(self, state: str) -> tuple[str, ...]:
        if state != "s":
            raise unknown_state(state, self)
        return ("left", "right")

    def outcomes(self, state: str, action: str) -> list[Outcome[str]]:
        self.check_action(state, action)
        if action == "right":
            return [(1, 0, TERMINAL)]
        return [(self.loop, 0, "s"), (1 - self.loop, 1, TERMINAL)]
