"""The figures, by the names that `tdref figure` knows them by."""

from collections.abc import Callable
from concurrent.futures import Executor
from difflib import get_close_matches
from inspect import signature
from typing import Any, NamedTuple

from tdref.experiments.bias import maximization_bias
from tdref.experiments.cliff_walking import cliff, step_size_asymptotic, step_size_interim
from tdref.experiments.data import Figure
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
from tdref.experiments.rental import car_rental
from tdref.experiments.runner import Runner
from tdref.experiments.windy_gridworld import windy


class Experiment(NamedTuple):
    """A figure's function, where it comes from, and what it shows."""

    function: Callable[..., Figure]
    source: str
    subject: str

    @property
    def defaults(self) -> dict[str, Any]:
        """The settings that the function takes, with their default values."""
        parameters = signature(self.function).parameters
        return {name: each.default for name, each in parameters.items() if name != "runner"}


FIGURES = {
    "driving-home": Experiment(driving_home, "Figure 6.1", "MC's and TD's changes on one trip"),
    "random-walk": Experiment(random_walk, "Example 6.2", "TD(0) against Monte Carlo"),
    "random-walk-step-sizes": Experiment(
        random_walk_step_sizes, "Exercise 6.4", "the same, for more step sizes"
    ),
    "random-walk-initial-values": Experiment(
        random_walk_initial_values, "Exercise 6.5", "why TD's error dips and rises"
    ),
    "batch-random-walk": Experiment(batch_random_walk, "Figure 6.2", "batch TD against batch MC"),
    "windy": Experiment(windy, "Example 6.5", "Sarsa, with Exercises 6.9 and 6.10"),
    "cliff": Experiment(cliff, "Example 6.6", "Sarsa against Q-learning"),
    "step-size-interim": Experiment(
        step_size_interim, "Figure 6.3", "the cliff's first episodes, by step size"
    ),
    "step-size-asymptotic": Experiment(
        step_size_asymptotic, "Figure 6.3", "the cliff in the long run, by step size"
    ),
    "maximization-bias": Experiment(maximization_bias, "Figure 6.5", "Q-learning against Double Q"),
    "car-rental": Experiment(car_rental, "Exercise 6.14", "how much afterstates help"),
    "infinite-variance": Experiment(
        infinite_variance, "Figure 5.4", "ordinary importance sampling"
    ),
    "n-step": Experiment(n_step, "Figure 7.2", "n-step TD, by n and step size"),
    "racetrack": Experiment(racetrack, "The lecture", "Monte Carlo control against TD"),
}


def find(name: str) -> Experiment:
    """The experiment of this name."""
    if name not in FIGURES:
        close = [known for known in FIGURES if name and known.startswith(name)]
        close = close or get_close_matches(name.lower(), FIGURES, n=2)
        hint = f"did you mean {' or '.join(close)}?" if close else f"try {', '.join(FIGURES)}"
        raise ValueError(f"there is no figure {name!r}; {hint}")
    return FIGURES[name]


def reproduce(
    name: str,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    **settings: Any,
) -> Figure:
    """Compute a figure by name, with `settings` such as `runs`, `episodes` and `seed`.

    `jobs`, `executor` and `progress` are as in `Runner`; none of them changes the numbers.
    """
    experiment, runner = find(name), Runner(jobs, executor, progress)
    for setting in settings:
        if setting not in experiment.defaults:
            raise ValueError(f"{name} takes {', '.join(experiment.defaults)}, and not {setting}")
    if "runs" in experiment.defaults:
        settings["runner"] = runner
    return experiment.function(**settings)
