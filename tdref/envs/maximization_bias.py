"""The maximization bias example, Example 6.7."""

from fractions import Fraction
from random import Random

from tdref.arithmetic import Real, check_count, check_finite
from tdref.environment import Environment, Move, Simulator, unknown_state
from tdref.experience import TERMINAL
from tdref.outcomes import Outcome


class MaximizationBias(Environment[str, str | int]):
    """Choose between nothing and many noisy bets, each of which loses on average.

    States: "A", the start, and "B".
    Actions: in A, "left" (to B) and "right"; in B, the numbers 0 to 9.
    Rewards: 0 from A. From B, a normal draw with mean −0.1 and standard deviation 1: `outcomes`
        gives the mean, which is all that values depend on, and a simulation adds the noise.
    Ends: after "right", and after any action in B.
    """

    def __init__(self, bets: int = 10, *, mean: Real = Fraction(-1, 10), sd: Real = 1) -> None:
        """`bets` is the number of actions in B; the book does not say, and 10 fits its figure."""
        self.bets = check_count("bets", bets)
        self.mean = check_finite("mean", mean)
        self.sd = check_finite("sd", sd)
        if sd < 0:
            raise ValueError(f"sd must not be negative, not {sd}")

    def starts(self) -> list[tuple[Real, str]]:
        return [(1, "A")]

    def actions(self, state: str) -> tuple[str | int, ...]:
        if state not in ("A", "B"):
            raise unknown_state(state, self)
        return ("left", "right") if state == "A" else tuple(range(self.bets))

    def outcomes(self, state: str, action: str | int) -> list[Outcome[str]]:
        self.check_action(state, action)
        if state == "B":
            return [(1, self.mean, TERMINAL)]
        return [(1, 0, "B" if action == "left" else TERMINAL)]

    def simulator(self, rng: Random) -> Simulator[str, str | int]:
        reset, step = super().simulator(rng)
        mean, sd = float(self.mean), float(self.sd)

        def noisy_step(state: str, action: str | int) -> Move[str]:
            move = step(state, action)
            return (rng.gauss(mean, sd), TERMINAL, True) if state == "B" else move

        return reset, noisy_step
