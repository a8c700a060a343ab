"""The kinds of number that the solvers compute in: floats, long decimals and fractions."""

import decimal
import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from tdref.arithmetic import Real

Number: TypeAlias = Any  # float, Decimal or Fraction, but only one of them at a time


class Imprecise(ArithmeticError):
    """Rounding may have spoilt the answer, so the work must be redone with more digits."""


class Gamble(NamedTuple):
    """A random reward, kept whole so that its mean can be taken at any precision."""

    probabilities: Sequence[Real]
    rewards: "Sequence[Real | Gamble]"


class Precision(NamedTuple):
    """One kind of number, and how far to trust it."""

    number: Callable[[Real], Number]
    total: Callable[[Iterable[Number]], Number]
    tolerance: Number  # a generous bound on the relative error of one evaluation
    digits: int | None = None  # for decimals only

    def weights(self, probabilities: Sequence[Real]) -> list[Number]:
        """The probabilities, scaled to sum to 1: rounded ones would leak or gain."""
        weights = list(map(self.number, probabilities))
        whole = self.total(weights)
        return weights if whole == 1 else [weight / whole for weight in weights]

    def means(self, rewards: Sequence[Any]) -> list[Number]:
        """Each reward's mean, with the right sign: it is zero only if it is exactly zero."""
        if Gamble in map(type, rewards):
            return [self._mean_of(r) if isinstance(r, Gamble) else self.mean(r) for r in rewards]
        means = list(map(self.number, rewards))
        if not all(means) and means.count(0) != rewards.count(0):
            raise Imprecise
        return means

    def mean(self, reward: Real | Gamble) -> Number:
        return self.means((reward,))[0]

    def _mean_of(self, gamble: Gamble) -> Number:
        terms = list(map(mul, self.weights(gamble.probabilities), self.means(gamble.rewards)))
        mean = self.total(terms)
        if self is EXACT or 100 * abs(mean) > self.total(map(abs, terms)):
            return mean
        return self.mean(EXACT.mean(gamble))  # too many digits cancelled

    def check_range(self, sizes: Iterable[Number]) -> None:
        """Keep floats far from overflow and underflow, where they lose digits silently."""
        if self is FLOAT and not all(1e-100 < size < 1e100 for size in sizes):
            raise Imprecise

    def report(self, numbers: Iterable[Number]) -> list[Real]:
        """The numbers as users get them: decimals become floats."""
        if self.digits is None:
            return list(numbers)
        floats: list[Real] = list(map(float, numbers))
        if any(map(math.isinf, floats)):
            raise ValueError("some values are too large for floats: try exact=True")
        return floats

    def context(self) -> decimal.Context:
        """The decimal settings to compute under, whatever the caller's are."""
        traps = [decimal.DivisionByZero, decimal.InvalidOperation]
        limits = decimal.MIN_EMIN, decimal.MAX_EMAX
        return decimal.Context(self.digits or 1, decimal.ROUND_HALF_EVEN, *limits, traps=traps)


def as_fraction(value: Real) -> Fraction:
    """The number as a fraction; 0.1 is read as 1/10 and 0.3333333333333333 as 1/3."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return _fraction_behind(float(value))


@lru_cache(maxsize=1024)
def _fraction_behind(value: float) -> Fraction:
    binary = Fraction(value)
    simple = binary.limit_denominator(10**6)
    # Never round to a whole number: γ = 1 − 1e-16 is not γ = 1.
    if simple.denominator > 1 and math.isclose(simple, value, rel_tol=1e-15):
        return simple
    return binary


def decimals(digits: int) -> Precision:
    """Decimal floating point with this many digits and, in effect, no limit on the exponent."""

    def number(value: Real) -> decimal.Decimal:
        fraction = as_fraction(value)
        return decimal.Decimal(fraction.numerator) / fraction.denominator

    return Precision(number, sum, decimal.Decimal(f"1e{7 - digits}"), digits)


FLOAT = Precision(float, math.fsum, 1e-13)
EXACT = Precision(as_fraction, sum, 0)
LADDER = (FLOAT, decimals(57), decimals(400), decimals(3000))
