"""The lecture's racing program as plain data: learn a track, score the result, save it."""

from tdref.racing.driving import Drive, drive
from tdref.racing.run import Moment, Run, Training, race
from tdref.racing.saved import load, save
from tdref.racing.scoring import Score, greedy_steps, optimal_steps, score
from tdref.racing.settings import ALGORITHMS, Settings, make_learner
from tdref.racing.table import CellValues, Table, cell_values

__all__ = [
    "ALGORITHMS",
    "CellValues",
    "Drive",
    "Moment",
    "Run",
    "Score",
    "Settings",
    "Table",
    "Training",
    "cell_values",
    "drive",
    "greedy_steps",
    "load",
    "make_learner",
    "optimal_steps",
    "race",
    "save",
    "score",
]
