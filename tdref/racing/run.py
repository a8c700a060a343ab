"""One run: a learner trains on a racetrack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from tdref.arithmetic import Real
from tdref.environment import Environment, Move, Simulator
from tdref.envs.racetrack import ACTIONS, Action, Outcomes, Racetrack, State
from tdref.policies import EpsilonGreedy
from tdref.racing.settings import DEFAULT_EPISODES, Settings, make_learner
from tdref.racing.table import Table
from tdref.training import History, train

BLOCK = 100
"""The number of episodes over which each mean length is taken."""

_STEPS_BETWEEN_MOMENTS = 250


@dataclass(frozen=True)
class Training:
    """How a table came about."""

    settings: Settings
    episodes: int
    """Episodes begun, one that was cut off included."""
    finished: int
    """Episodes that reached the finish."""
    steps: int
    mean_lengths: list[float]
    """The mean length of episodes 1 to 100, 101 to 200, and so on; the last block may be short."""

    @property
    def gave_up(self) -> bool:
        """Whether the step limit stopped a run that was given a number of episodes."""
        return self.settings.steps is None and self.steps >= self.settings.step_limit


@dataclass(frozen=True)
class Run:
    """A table for a racetrack. One that was learned elsewhere has no `training`."""

    env: Racetrack
    table: Table
    training: Training | None = None


class Moment(NamedTuple):
    """A run under way."""

    steps: int
    lengths: Sequence[int]
    """The length of each episode that is over."""
    table: Callable[[], Table]
    """Copies the table as it is now."""


def race(
    env: Racetrack,
    settings: Settings | None = None,
    watcher: Callable[[Moment], object] | None = None,
) -> Run:
    """Train a new learner on `env`. `watcher` is called before the first step and every 250."""
    settings = _filled_in(settings or Settings())
    learner = make_learner(settings)
    lengths: list[int] = []

    def table() -> Table:
        tried = {s: {a: learner.q[s][a] for a in actions} for s, actions in course.tried.items()}
        return Table(tried, float(settings.initial))

    def tell(steps: int) -> None:
        if watcher:
            watcher(Moment(steps, lengths, table))

    course = _Observed(env, tell if watcher else None)
    history = train(
        learner,
        course,
        EpsilonGreedy(settings.epsilon),
        episodes=settings.episodes,
        steps=settings.step_limit,
        max_steps=settings.episode_cap,
        seed=settings.seed,
        on_episode=lambda history: lengths.append(history.lengths[-1]),
    )
    return Run(env, table(), _summary(settings, history))


def _filled_in(settings: Settings) -> Settings:
    """The settings with nothing left to a default, so that they repeat the run."""
    return replace(
        replace(settings, alpha=None, n=None),
        episodes=settings.episodes or (None if settings.steps else DEFAULT_EPISODES),
        seed=int(Random().random() * 1_000_000) if settings.seed is None else settings.seed,
        **settings.learner_arguments(),
    )


def _summary(settings: Settings, history: History) -> Training:
    lengths = history.lengths
    # The episode that the budget interrupted would pass for a short one.
    whole = lengths if history.terminated[-1] else lengths[:-1]
    blocks = [whole[first : first + BLOCK] for first in range(0, len(whole), BLOCK)]
    means = [sum(block) / len(block) for block in blocks]
    return Training(settings, len(lengths), sum(history.terminated), sum(lengths), means)


class _Observed(Environment[State, Action]):
    """A racetrack that notes which pairs are tried, and reports how many steps were taken."""

    def __init__(self, env: Racetrack, tell: Callable[[int], None] | None) -> None:
        self._env, self._tell = env, tell
        self.tried: dict[State, list[Action]] = {}

    def starts(self) -> list[tuple[Real, State]]:
        return self._env.starts()

    def actions(self, state: State) -> tuple[Action, ...]:
        return ACTIONS

    def outcomes(self, state: State, action: Action) -> Outcomes:
        # A simulator asks once, when a pair is first tried, so later steps pay nothing for this.
        self.tried.setdefault(state, []).append(action)
        return self._env.outcomes(state, action)

    def simulator(self, rng: Random) -> Simulator[State, Action]:
        reset, step = super().simulator(rng)
        tell, steps = self._tell, 0
        if tell is None:
            return reset, step

        def counted_step(state: State, action: Action) -> Move[State]:
            nonlocal steps
            if not steps % _STEPS_BETWEEN_MOMENTS:
                tell(steps)
            steps += 1
            return step(state, action)

        return reset, counted_step
