"""The playground's learning, which tdref does. This file runs in the browser."""

import json
from random import Random
from statistics import fmean
from typing import Any

from tdref import TERMINAL, EpsilonGreedy, envs, racing, train
from tdref.experiments.measures import follow

Cell = tuple[int, int]

MAX_STEPS = 10_000
STEPS_PER_FRAME = 20_000
RECENT = 50


class Cliff:
    initial = 0.0

    def __init__(self) -> None:
        self.env = env = envs.CliffWalking()
        marks = {env.start: "S", env.goal: "F"} | dict.fromkeys(env.cliff, "C")
        self.rows = [
            "".join(marks.get((row, column), ".") for column in range(env.columns))
            for row in range(env.rows)
        ]

    def greedy_path(self, q: Any) -> tuple[list[Cell], bool]:
        """The cells of the greedy path, and whether it arrives."""
        path = follow(self.env, {state: q[state].greedy[0] for state in self.env.states()})
        return [self.env.goal if cell is TERMINAL else cell for cell in path], path[-1] is TERMINAL


class Track:
    initial = racing.Settings().initial

    def __init__(self, name: str) -> None:
        self.env = envs.Racetrack.load(name)
        self.rows = list(self.env.track.rows)

    def greedy_path(self, q: Any) -> tuple[list[Cell], bool]:
        """From the middle of the start line, up to the first crash."""
        starts = self.env.starts()
        start = starts[len(starts) // 2][1]
        drive = racing.drive(self.env, q, start=start, limit=200)
        path = [start[:2]]
        for step in drive.steps:
            path.append(step.cell)
            if step.crashed:
                return path, False
        return path, drive.ending == "finished"


class Session:
    """One learner on one task, trained a little for each frame."""

    def __init__(self, task: str, algorithm: str, rng: Random) -> None:
        self.task = Cliff() if task == "cliff" else Track(task)
        self.policy, self.rng = EpsilonGreedy(0.1), rng
        settings = racing.Settings(algorithm).learner_arguments()
        if algorithm.endswith("expected_sarsa"):
            settings["target"] = self.policy
        self.learner = racing.ALGORITHMS[algorithm](
            self.task.env.actions, gamma=1.0, initial=self.task.initial, **settings
        )
        self.returns: list[float] = []
        self.lengths: list[int] = []
        self.finishes = 0
        self.visited: dict[Any, None] = {}

    def episodes_for_a_frame(self) -> int:
        """One at first, to be watched; later as many as fit into a frame."""
        affordable = STEPS_PER_FRAME // max(self.lengths[-RECENT:], default=1)
        return max(1, min(len(self.lengths) // 25, affordable, 50))

    def learn(self, alpha: float, epsilon: float, episodes: int) -> None:
        self.policy.epsilon = epsilon
        if self.learner.alpha is not None:  # Monte Carlo averages, and has no α
            self.learner.alpha = alpha
        history = train(
            self.learner,
            self.task.env,
            self.policy,
            episodes=episodes,
            max_steps=MAX_STEPS,
            rng=self.rng,
            on_step=lambda step: self.visited.setdefault(step.state),
        )
        self.returns += map(float, history.returns)
        self.lengths += history.lengths
        self.finishes += sum(history.terminated)

    def view(self) -> dict[str, Any]:
        values = racing.cell_values({state: self.learner.q[state] for state in self.visited}).max
        path, arrives = self.task.greedy_path(self.learner.q)
        recent = self.returns[-RECENT:]
        low, high = min(values.values()), max(values.values())
        report = (
            f"Episodes: {len(self.lengths):,}, of which {self.finishes:,} finished. "
            f"Steps: {sum(self.lengths):,}. Mean reward of the last {len(recent)}: "
            f"{fmean(recent):,.1f}. Values: {low:,.1f} to {high:,.1f}. Greedy path: "
            + (f"{len(path) - 1} steps." if arrives else "does not arrive.")
        )
        return {
            "rows": self.task.rows,
            "cells": [[*cell, value] for cell, value in values.items()],
            "low": low,
            "high": high,
            "path": path,
            "report": report.replace("-", "−"),
        }


session: Session


def start(task: str, algorithm: str) -> None:
    global session
    session = Session(task, algorithm, Random())


def advance(alpha: float, epsilon: float, one_episode: bool) -> str:
    """Train for one frame, and give what there is to draw, as JSON."""
    session.learn(alpha, epsilon, 1 if one_episode else session.episodes_for_a_frame())
    return json.dumps(session.view())
