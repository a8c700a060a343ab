"""The book's environments, and ways to bring your own.

Each one's docstring gives its states, actions, rewards and ends, in that order.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tdref.environment import Environment
from tdref.envs.contract import check_environment
from tdref.envs.from_dict import FromDict
from tdref.envs.gridworlds import CliffWalking, WindyGridworld
from tdref.envs.infinite_variance import InfiniteVariance
from tdref.envs.maximization_bias import MaximizationBias
from tdref.envs.random_walk import RandomWalk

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
    # These load on first use, to keep the import short.
    _HOMES = {
        "CarRental": "car_rental",
        "Racetrack": "racetrack",
        "from_gymnasium": "gym_bridge",
        "to_gymnasium": "gym_bridge",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tdref.envs' has no attribute {name!r}")
        return getattr(import_module(f"tdref.envs.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list({*globals(), *__all__})
