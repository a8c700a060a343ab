"""The playground's learning, which tdref does. This file runs in the browser."""

import json
import math
import time
from functools import cache
from random import Random
from statistics import fmean
from typing import Any

from tdref import TERMINAL, EpsilonGreedy, envs, racing, train
from tdref.experiments.measures import follow

Cell = tuple[int, int]

MAX_STEPS = 10_000
FRAME_SECONDS = 0.2
MOST_PER_FRAME = 50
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
        # `train` would make a new simulator for each episode, and forget the moves worked out.
        env: Any = self.task.env
        env.simulator = cache(env.simulator)

    def learn(self, alpha: float, epsilon: float, one_episode: bool) -> None:
        """Play a frame's episodes: few at first, to be watched, and later as many as fit."""
        self.policy.epsilon = epsilon
        if self.learner.alpha is not None:  # Monte Carlo averages, and has no α
            self.learner.alpha = alpha
        deadline = time.monotonic() + FRAME_SECONDS
        for _ in range(1 if one_episode else min(1 + len(self.lengths) // 25, MOST_PER_FRAME)):
            history = train(
                self.learner,
                self.task.env,
                self.policy,
                episodes=1,
                max_steps=MAX_STEPS,
                rng=self.rng,
            )
            self.returns += map(float, history.returns)
            self.lengths += history.lengths
            self.finishes += sum(history.terminated)
            if time.monotonic() > deadline:
                break

    def view(self) -> dict[str, Any]:
        values: dict[Cell, float] = {}
        for state, row in self.learner.q.items():
            values[state[:2]] = max(float(row.max), values.get(state[:2], -math.inf))
        path, arrives = self.task.greedy_path(self.learner.q)
        recent = self.returns[-RECENT:]
        low, high = min(values.values()), max(values.values())
        report = (
            f"Episodes: {len(self.lengths):,}, of which {self.finishes:,} finished. "
            f"Steps: {sum(self.lengths):,}. Mean return of the last {len(recent)}: "
            f"{fmean(recent):,.1f}. Values: {low:,.1f} to {high:,.1f}. Greedy path: "
            + (f"{len(path) - 1} steps." if arrives else "does not arrive.")
        )
        return {
            "rows": self.task.rows,
            "cells": [[*cell, value] for cell, value in values.items()],
            "low": low,
            "high": high,
            "path": path,
            "report": report.replace("-0.0", "0.0").replace("-", "−"),
        }


session: Session


def start(task: str, algorithm: str) -> None:
    global session
    session = Session(task, algorithm, Random())


def advance(alpha: float, epsilon: float, one_episode: bool) -> str:
    """Train for one frame, and give what there is to draw, as JSON."""
    session.learn(alpha, epsilon, one_episode)
    return json.dumps(session.view())
