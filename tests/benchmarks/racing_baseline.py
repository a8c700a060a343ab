"""Double Q-learning on a racetrack as a course would write it: NumPy rows in a dict.

It shares no code with tdref, so the tests also use its `move` as a second opinion on the rules.
"""

from collections import defaultdict

import numpy as np

ACTIONS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def move(grid, state, action):
    """The next state under the lecture's rules, or "crash" or "finish"."""
    row, column, vy, vx = state
    if abs(vy + action[0]) + abs(vx + action[1]) <= 3:
        vy, vx = vy + action[0], vx + action[1]
    n = abs(vy) + abs(vx)
    for k in range(1, n + 1):
        y, x = row + round(k / n * vy), column + round(k / n * vx)
        if not (0 <= y < len(grid) and 0 <= x < len(grid[0])) or grid[y][x] == "W":
            return "crash"
        if grid[y][x] == "F":
            return "finish"
    return row + vy, column + vx, vy, vx


class NumPyDraws:
    """NumPy's generator, with the three methods of `random.Random` that the loop calls."""

    def __init__(self, seed):
        generator = np.random.default_rng(seed)
        self.random, self.randrange = generator.random, generator.integers

    def choice(self, options):
        return options[self.randrange(len(options))]


def double_q_learning(grid, rng, episodes=5000, alpha=0.3, epsilon=0.1, initial=-30.0):
    """Train, and return the number of steps taken."""
    starts = [(y, x, 0, 0) for y, row in enumerate(grid) for x, c in enumerate(row) if c == "S"]
    q1 = defaultdict(lambda: np.full(len(ACTIONS), initial))
    q2 = defaultdict(lambda: np.full(len(ACTIONS), initial))
    steps = 0
    for _ in range(episodes):
        state = rng.choice(starts)
        while state != "finish":
            if rng.random() < epsilon:
                action = rng.randrange(len(ACTIONS))
            else:
                values = q1[state] + q2[state]
                action = rng.choice(np.flatnonzero(values == values.max()))
            next_state = move(grid, state, ACTIONS[action])
            if next_state == "crash":
                next_state = rng.choice(starts)
            updated, other = (q1, q2) if rng.random() < 0.5 else (q2, q1)
            if next_state == "finish":
                target = 0.0
            else:
                target = -1 + other[next_state][np.argmax(updated[next_state])]
            updated[state][action] += alpha * (target - updated[state][action])
            state = next_state
            steps += 1
    return steps
