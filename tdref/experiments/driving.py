"""Example 6.1: predicting how long the drive home takes."""

from tdref.experience import TERMINAL, Episode, Transition
from tdref.experiments.data import Chart, Estimate, Figure, Panel, Series
from tdref.learners import TD0, MonteCarlo

# Situation, minutes since leaving, predicted minutes to go.
TRIP = [
    ("leaving office", 0, 30),
    ("reach car", 5, 35),
    ("exiting highway", 20, 15),
    ("secondary road", 30, 10),
    ("home street", 40, 3),
    ("arrive home", 43, 0),
]


def driving_home(*, alpha: float = 1.0) -> Figure:
    """Figure 6.1: the changes that Monte Carlo and TD recommend after one drive home."""
    names, elapsed, to_go = zip(*TRIP, strict=True)
    states = [*names[:-1], TERMINAL]
    trip = Episode(
        Transition(states[t], None, elapsed[t + 1] - elapsed[t], states[t + 1])
        for t in range(len(states) - 1)
    )
    x: list[float] = list(range(len(states)))
    before = [float(minutes + more) for minutes, more in zip(elapsed, to_go, strict=True)]
    learners: dict[str, MonteCarlo[str] | TD0[str]] = {
        "MC": MonteCarlo(alpha=alpha, gamma=1.0),
        "TD": TD0(alpha=alpha, gamma=1.0),
    }
    titles = {"MC": "Monte Carlo: toward the outcome", "TD": "TD: toward the next prediction"}
    panels: list[Panel] = []
    facts = {}
    for method, learner in learners.items():
        learner.v.update(dict(zip(names[:-1], to_go[:-1], strict=True)))
        learner.learn(trip)
        after = [float(elapsed[t] + learner.v[state]) for t, state in enumerate(states)]
        for name, old, new in zip(names[:-1], before, after, strict=False):
            facts[f"{method}: change at {name}"] = Estimate(new - old)
        panels.append(
            Chart(
                titles[method],
                "Situation",
                "Predicted total time (minutes)",
                [Series("Prediction", x, before), Series(method, x, after, style="targets")],
                exact={"Actual outcome": elapsed[-1]},
                y_range=(29, 45),
                x_names=list(names),
            )
        )
    return Figure("Driving home (Figure 6.1)", {"alpha": alpha, "gamma": 1}, panels, facts)
