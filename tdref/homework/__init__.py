"""Check homework: record a submission's run, replay it through the learners, name the mistake."""

from tdref.homework.results import ALGORITHMS, Expectation, Result

__all__ = ["ALGORITHMS", "Expectation", "Result"]
