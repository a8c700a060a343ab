"""Compare a simulated mean with a published one, allowing for the noise in both."""

from math import sqrt

from tdref.experiments import Runner

HERE = Runner(jobs=1)
STANDARD_ERRORS = 4  # A right mean strays this far about once in 16,000 times.


def assert_near(estimate, expected, *, runs=1, their_runs=float("inf"), reading=0.0):
    """`expected` is a mean of `their_runs` like our `runs`, and was read to within `reading`."""
    value, se = estimate
    allowed = STANDARD_ERRORS * se * sqrt(1 + runs / their_runs) + reading
    assert abs(value - expected) <= allowed, f"{value} is not within {allowed} of {expected}"


def assert_curve(figure, label, points, *, their_runs, reading):
    for x, expected in points.items():
        assert_near(
            figure.series[label].at(x),
            expected,
            runs=figure.settings["runs"],
            their_runs=their_runs,
            reading=reading,
        )


def assert_below(lower, higher):
    """The sum of the errors bounds the error of the difference, however the two are correlated."""
    assert higher.value - lower.value > 3 * (lower.se + higher.se), (lower, higher)
