"""One function for each figure of the book, which returns plain data with standard errors."""

from tdref.experiments.bias import maximization_bias
from tdref.experiments.cliff_walking import cliff, step_size_asymptotic, step_size_interim
from tdref.experiments.data import Chart, Estimate, Figure, Gridworld, Series, Surface
from tdref.experiments.driving import driving_home
from tdref.experiments.importance_sampling import infinite_variance
from tdref.experiments.long_walk import n_step
from tdref.experiments.race import racetrack
from tdref.experiments.random_walks import (
    batch_random_walk,
    random_walk,
    random_walk_initial_values,
    random_walk_step_sizes,
)
from tdref.experiments.registry import FIGURES, reproduce
from tdref.experiments.rental import car_rental
from tdref.experiments.runner import Runner
from tdref.experiments.windy_gridworld import windy

__all__ = [
    "FIGURES",
    "Chart",
    "Estimate",
    "Figure",
    "Gridworld",
    "Runner",
    "Series",
    "Surface",
    "batch_random_walk",
    "car_rental",
    "cliff",
    "driving_home",
    "infinite_variance",
    "maximization_bias",
    "n_step",
    "racetrack",
    "random_walk",
    "random_walk_initial_values",
    "random_walk_step_sizes",
    "reproduce",
    "step_size_asymptotic",
    "step_size_interim",
    "windy",
]
