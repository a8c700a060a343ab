"""Arithmetic that serves floats and Fractions alike, and the checks on numbers that users give."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf
from numbers import Integral, Rational
from numbers import Real as AnyReal
from typing import TypeAlias

Real: TypeAlias = float | Fraction


def divide(numerator: Real, denominator: Real) -> Real:
    """Divide as `/` does, except that two integers give a Fraction and not a float."""
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    return numerator / denominator


def total(values: Iterable[Real]) -> Real:
    """Add from left to right; the built-in `sum` rounds floats differently from Python 3.12 on."""
    result: Real = 0
    for value in values:
        result += value
    return result


def plain(reward: Real) -> Real:
    """Give a reward as one of Python's own numbers: NumPy's small ones would round or wrap."""
    if type(reward) is int or type(reward) is float:
        return reward
    return check_finite("a reward", reward)


def check_finite(name: str, value: Real) -> Real:
    """Return `value` as an int, a float or a Fraction, unless it is NaN, infinite or no number."""
    if type(value) is Fraction:
        return value  # always finite, and slow to compare with a float
    # The concrete types come first, as the abstract one is ten times slower to test.
    if not isinstance(value, (float, int, AnyReal)) or not -inf < value < inf:
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if isinstance(value, float) or not isinstance(value, (int, Rational)):
        return float(value)
    return int(value) if isinstance(value, (int, Integral)) else value


def check_unit(name: str, value: Real) -> Real:
    """Return `value` if it lies in [0, 1]."""
    if not 0 <= (value := check_finite(name, value)) <= 1:
        raise ValueError(f"{name} must be in [0, 1], not {value}")
    return value


def check_alpha(alpha: Real) -> Real:
    """Return `alpha` if it is a step size, in (0, 1]."""
    if not 0 < (alpha := check_finite("alpha", alpha)) <= 1:
        raise ValueError(f"alpha must be in (0, 1], not {alpha}")
    return alpha


def check_count(name: str, value: int) -> int:
    """Return `value` if it is a whole number from 1 up."""
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)
