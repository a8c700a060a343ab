"""Random draws, built on `random()`, whose numbers Python promises never to change."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate
from numbers import Integral
from random import Random
from typing import Generic, TypeVar

from tdref.arithmetic import Real, check_finite

T = TypeVar("T")

# Wide enough for probabilities that passed through float32, too narrow for a typed 0.333.
_ROUNDING = 1e-6


def generator(seed: int | None, rng: Random | None) -> Random:
    """Return the generator that was passed in, or a new one made from `seed`."""
    if rng is None:
        return Random(int(seed) if isinstance(seed, Integral) else seed)
    if seed is not None:
        raise ValueError(f"give seed or rng, not both (seed is {seed!r})")
    return rng


def check_distribution(name: str, probabilities: Iterable[Real]) -> None:
    """Refuse probabilities that are negative or do not add up to 1."""
    whole: Real = 0
    for p in probabilities:
        if (p := check_finite("a probability", p)) < 0:
            raise ValueError(f"{name} has a negative probability, {p}")
        whole += p
    if whole != 1 and not (isinstance(whole, float) and abs(whole - 1) <= _ROUNDING):
        raise ValueError(f"the probabilities of {name} add up to {whole}, not 1")


class Lottery(Generic[T]):
    """Prizes with their probabilities, laid out for many draws."""

    __slots__ = ("_bounds", "prizes")

    def __init__(self, name: str, chances: Iterable[tuple[Real, T]]) -> None:
        chances = list(chances)
        check_distribution(name, (p for p, _ in chances))
        self.prizes = [prize for p, prize in chances if p]
        # The last prize takes whatever rounding leaves over.
        self._bounds = list(accumulate(float(p) for p, _ in chances if p))[:-1]

    def draw(self, rng: Random) -> T:
        """Pick a prize."""
        return self.prizes[bisect(self._bounds, rng.random())]
