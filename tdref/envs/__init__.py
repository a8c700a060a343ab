"""The book's environments, and ways to bring your own.

Each one's docstring gives its states, actions, rewards and ends, in that order.
"""

from typing import TYPE_CHECKING

from tdref.environment import Environment
from tdref.envs.contract import check_environment
from tdref.envs.from_dict import FromDict
from tdref.envs.gridworlds import CliffWalking, WindyGridworld
from tdref.envs.infinite_variance import InfiniteVariance
from tdref.envs.maximization_bias import MaximizationBias
from tdref.envs.random_walk import RandomWalk
from tdref.lazy import load_on_first_use

__all__ = [
    "CarRental",
    "CliffWalking",
    "Environment",
    "FromDict",
    "InfiniteVariance",
    "MaximizationBias",
    "Racetrack",
    "RandomWalk",
    "WindyGridworld",
    "check_environment",
    "from_gymnasium",
    "to_gymnasium",
]

if TYPE_CHECKING:
    from tdref.envs.car_rental import CarRental
    from tdref.envs.gym_bridge import from_gymnasium, to_gymnasium
    from tdref.envs.racetrack import Racetrack
else:
    load_on_first_use(globals(), homes="gym_bridge car_rental racetrack")
