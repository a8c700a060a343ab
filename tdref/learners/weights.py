"""Products of importance sampling ratios, which on long episodes outgrow the range of a float.

A weighted mean depends only on how its weights compare, so it is still well defined there.
"""

from math import frexp, inf, ldexp
from typing import Any

from tdref.arithmetic import Real

_SMALLEST, _LARGEST = 1e-100, 1e100


class WideFloat:
    """mantissa × 2^exponent, with just the arithmetic that equation (5.8) needs."""

    def __init__(self, number: Real, exponent: int = 0) -> None:
        self.mantissa, shift = frexp(number)
        self.exponent = exponent + shift

    def __mul__(self, factor: Real) -> Any:
        return WideFloat(self.mantissa * factor, self.exponent) if factor else 0.0

    def __add__(self, other: Any) -> Any:
        if not other:
            return self
        small, large = sorted([self, _wide(other)], key=lambda number: number.exponent)
        aligned = ldexp(small.mantissa, small.exponent - large.exponent)
        return WideFloat(large.mantissa + aligned, large.exponent)

    __radd__ = __add__

    def __truediv__(self, other: "WideFloat") -> float:
        return float(WideFloat(self.mantissa / other.mantissa, self.exponent - other.exponent))

    def __rtruediv__(self, other: Real) -> float:
        return WideFloat(other) / self

    def __float__(self) -> float:
        try:
            return ldexp(self.mantissa, self.exponent)
        except OverflowError:
            return self.mantissa * inf


def _wide(number: Any) -> WideFloat:
    return number if isinstance(number, WideFloat) else WideFloat(number)


def times(weight: Any, factor: Real) -> Any:
    """Multiply, and widen a float that is about to overflow or underflow."""
    product = weight * factor
    if isinstance(product, float) and product and not _SMALLEST < product < _LARGEST:
        return WideFloat(product)
    return product


def narrow(number: Any) -> Any:
    """Undo the widening, for a number that has to go into a table."""
    return float(number) if isinstance(number, WideFloat) else number
