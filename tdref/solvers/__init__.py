"""Dynamic programming: the true values that the learners estimate.

`model` reads an environment into the nodes of a `graph`. At γ = 1, `loops` and `ending` settle the
episodes that never end. `improvement` is policy iteration, over `evaluation` and its `linear`
equations, and `problem` repeats the whole at a higher `precision` if rounding could matter.
"""

from tdref.solvers.bellman import evaluate, solve
from tdref.solvers.solution import Solution

__all__ = ["Solution", "evaluate", "solve"]
