"""The algorithms that can be checked, and their families."""

from collections.abc import Iterable

TITLES = {
    "td0": "TD(0)",
    "off_policy_td0": "off-policy TD(0)",
    "mc_prediction": "Monte Carlo prediction",
    "mc_control": "Monte Carlo control",
    "off_policy_mc_control": "off-policy Monte Carlo control",
    "sarsa": "Sarsa",
    "q_learning": "Q-learning",
    "expected_sarsa": "Expected Sarsa",
    "double_q_learning": "Double Q-learning",
    "double_expected_sarsa": "Double Expected Sarsa",
}
ALGORITHMS = tuple(TITLES)

TD_PREDICTION = ("td0", "off_policy_td0")
DOUBLE = ("double_q_learning", "double_expected_sarsa")
EXPECTED = ("expected_sarsa", "double_expected_sarsa")
TD_CONTROL = ("sarsa", "q_learning", "expected_sarsa", *DOUBLE)
TD = (*TD_PREDICTION, *TD_CONTROL)
MONTE_CARLO = ("mc_prediction", "mc_control", "off_policy_mc_control")
EXPLORING = (*TD_CONTROL, "mc_control")
PREDICTION = (*TD_PREDICTION, "mc_prediction")
# Expected Sarsa can be either.
ON_POLICY = ("sarsa", *EXPECTED, "mc_control", "td0", "mc_prediction")
OFF_POLICY = (
    "q_learning",
    "double_q_learning",
    *EXPECTED,
    "off_policy_mc_control",
    "off_policy_td0",
)


def control_first(algorithms: Iterable[str]) -> list[str]:
    """Action values learned by Monte Carlo count as control wherever that is possible too."""
    return sorted(algorithms, key=lambda one: one == "mc_prediction")
