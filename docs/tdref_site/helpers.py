"""The names that every page can use in `{{ }}` and in hidden fences."""

from fractions import Fraction

import tdref
from tdref import TERMINAL, envs
from tdref_site import reference, sketches
from tdref_site.controls import playground
from tdref_site.diagrams import backups
from tdref_site.figures import experiment, only, plot
from tdref_site.listings import source, theorems
from tdref_site.numbers import number, table, works
from tdref_site.reference import checker_finds

__all__ = [
    "TERMINAL",
    "Fraction",
    "backups",
    "checker_finds",
    "envs",
    "experiment",
    "number",
    "only",
    "playground",
    "plot",
    "reference",
    "sketches",
    "source",
    "table",
    "tdref",
    "theorems",
    "works",
]
