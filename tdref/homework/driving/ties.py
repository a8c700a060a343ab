"""Bring two of a state's values to exactly the same number, whatever the step size and the start.

Equal rewards tie two values only if they start equal and α stands still. So this steers by what
it sees: each episode is one step from the hub, paid so as to move that value the rest of the way.
"""

from collections.abc import Callable

HUB = 0
# A power of two, so that blending it with itself leaves it as it is. Below zero, so that the
# greedy action is the one with furthest to go.
_GOAL = -2.0
_LEAD_INS = 6
_CLEAR_GAP = 1e-13
_LEAST_GAIN = 0.01


class TieMaker:
    """Deals the ties run. `row()` gives the hub's values as the code now holds them."""

    def __init__(self, row: Callable[[], list[float]], alpha: float, terminal: int) -> None:
        self._row, self._gain, self._terminal = row, alpha, terminal
        self._last: tuple[int, float, float] | None = None
        self._tied = False
        self._lead_ins = 0

    @property
    def is_done(self) -> bool:
        """Whether enough updates have looked ahead at the tie."""
        return self._lead_ins >= _LEAD_INS

    def start(self) -> int:
        """Give an episode's first state: the hub until it is tied, then one that leads there."""
        return 1 + self._lead_ins % (self._terminal - 1) if self._tied else HUB

    def deal(self, state: int, action: int) -> tuple[float, int]:
        """Give the reward and the next state."""
        if state != HUB:
            self._lead_ins += 1
            # With both signs, a wrong expectation cannot pass for a step size that falls.
            return 5.3 * (-1) ** self._lead_ins, HUB
        row = self._row()
        self._measure_gain(row)
        self._tied = row.count(_GOAL) > 1 and max(row) == _GOAL
        gap = ((_GOAL if action < 2 else 2 * _GOAL) - row[action]) / self._gain
        self._last = action, row[action], gap
        return row[action] + gap, self._terminal

    def _measure_gain(self, row: list[float]) -> None:
        """See what share of its gap the last update closed, which is the code's α."""
        if self._last:
            action, old, gap = self._last
            if abs(gap) > _CLEAR_GAP and _LEAST_GAIN <= (gain := (row[action] - old) / gap) <= 1:
                self._gain = gain
