"""The default race as one hand-inlined loop over lists: about the limit of plain Python."""

from random import Random

from tests.benchmarks.racing_baseline import ACTIONS, move


def inlined_double_q_learning(grid, episodes=5000, alpha=0.3, epsilon=0.1, initial=-30.0):
    """Train, and return the number of steps taken."""
    draw, nodes = Random(0).random, {}

    def node(state):
        """Q1, Q2, their sum and each action's successor, so that a step hashes nothing."""
        if state not in nodes:
            nodes[state] = [initial] * 9, [initial] * 9, [2 * initial] * 9, [None] * 9, state
        return nodes[state]

    starts = [
        node((y, x, 0, 0)) for y, row in enumerate(grid) for x, c in enumerate(row) if c == "S"
    ]
    steps = 0
    for _ in range(episodes):
        here = starts[int(draw() * len(starts))]
        while here != "finish":
            q1, q2, both, successors, state = here
            if draw() < epsilon:
                action = int(draw() * 9)
            elif both.count(best := max(both)) == 1:
                action = both.index(best)
            else:
                tied = [a for a in range(9) if both[a] == best]
                action = tied[int(draw() * len(tied))]
            here = successors[action]
            if here is None:
                to = move(grid, state, ACTIONS[action])
                here = successors[action] = to if type(to) is str else node(to)
            if here == "crash":
                here = starts[int(draw() * len(starts))]
            coin = draw() < 0.5
            if here == "finish":
                target = 0.0
            else:
                picks = here[0] if coin else here[1]
                target = (here[1] if coin else here[0])[picks.index(max(picks))] - 1.0
            updated = q1 if coin else q2
            updated[action] += alpha * (target - updated[action])
            both[action] = q1[action] + q2[action]
            steps += 1
    return steps
