"""Exercise 6.14: how much sooner Jack's car rental is learned with afterstates."""

from collections.abc import Mapping
from functools import partial
from math import fsum
from random import Random

from tdref.envs.car_rental import CarRental, Cars
from tdref.experiments.data import Chart, Estimate, Figure, Surface
from tdref.experiments.measures import checkpoints
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import ControlLearner, QLearning
from tdref.learners.afterstates import AfterstateQLearning
from tdref.policies import Uniform
from tdref.schedules import ByVisit
from tdref.solvers import solve
from tdref.training import train

Losses = Mapping[Cars, Mapping[int, float]]
"""v*(s) − q*(s, a): what each move costs against the best one."""

GAMMA = 0.9
DECAY = 0.7  # The n-th update of an entry has α = n^−0.7.
DAYS_PER_EPISODE = 5  # Fresh starts bring the states that Jack seldom meets.
METHODS = ("Q-learning", "Afterstates")


def greedy_loss(learner: ControlLearner[Cars, int], losses: Losses) -> float:
    """The exact cost of the learner's greedy move, averaged over its ties and over the states."""
    ties = {state: learner.q[state].greedy for state in losses}
    return fsum(losses[s][a] / len(moves) for s, moves in ties.items() for a in moves) / len(ties)


def learn_rental(losses: Losses, counts: list[int], rng: Random) -> Measurements:
    """One run: both learners see the very same days, with moves made at random."""
    env, alpha = CarRental(), ByVisit(lambda n: n**-DECAY)
    plain = QLearning(env.actions, alpha=alpha, gamma=GAMMA, initial=0.0)
    shared = AfterstateQLearning(env.actions, env.afterstate, alpha=alpha, gamma=GAMMA, initial=0.0)
    slow: list[float] = []
    fast: list[float] = []

    def measure(episodes: int) -> None:
        if episodes == counts[len(slow)]:
            slow.append(greedy_loss(plain, losses))
            fast.append(greedy_loss(shared, losses))

    train(
        plain,
        env,
        Uniform(),
        episodes=counts[-1],
        max_steps=DAYS_PER_EPISODE,
        rng=rng,
        on_step=lambda step: shared.update(*step),
        on_episode=lambda history: measure(len(history.lengths)),
    )
    level = max(slow[-1], fast[-1])
    speed_up = _time_to_reach(level, counts, slow) / _time_to_reach(level, counts, fast)
    return {"Q-learning": slow, "Afterstates": fast, "speed-up": [speed_up]}


def _time_to_reach(level: float, times: list[int], curve: list[float]) -> float:
    """When the curve first comes down to `level`, along a straight line between its points."""
    after = next(index for index, y in enumerate(curve) if y <= level)
    if after == 0:
        return times[0]
    share = (curve[after - 1] - level) / (curve[after - 1] - curve[after])
    return times[after - 1] + share * (times[after] - times[after - 1])


def car_rental(
    *, runs: int = 6, episodes: int = 10_000, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Exercise 6.14: Jack's car rental solved exactly, and learned with and without afterstates."""
    counts = [count for count in checkpoints(episodes, every_until=5) if count >= episodes / 200]
    env = CarRental()
    best = solve(env, gamma=GAMMA)
    losses = {s: {a: float(best.v[s] - q) for a, q in best.q[s].items()} for s in env.states()}
    trial = partial(learn_rental, losses, counts)
    steps = 20 * DAYS_PER_EPISODE * episodes
    result = runner.average({"": trial}, runs=runs, seed=seed, steps=steps)[""]
    days = [DAYS_PER_EPISODE * count for count in counts]
    curves = [result[method].series(method, days) for method in METHODS]

    cars = range(env.capacity + 1)
    moves: list[list[float]] = [
        [min(losses[first, second], key=losses[first, second].__getitem__) for second in cars]
        for first in cars
    ]
    values = [[float(best.v[first, second]) for second in cars] for first in cars]
    positions = [env.afterstate(state, move)[1] for state in losses for move in losses[state]]
    axes = "Cars at the second site", "Cars at the first site"
    y_label = "Greedy move's loss (dollars)"
    return Figure(
        "Jack's car rental with afterstates (Exercise 6.14)",
        {"runs": runs, "episodes": episodes, "alpha": f"1/n^{DECAY}", "gamma": GAMMA, "seed": seed},
        [
            Chart(
                "Learning from the same days", "Days", y_label, curves, {"Optimal": 0}, x_log=True
            ),
            Surface("The optimal policy", *axes, "Cars moved to the second site", moves),
            Surface("The optimal values", *axes, "v* (dollars)", values),
        ],
        {
            "Times fewer days that afterstates need for the same loss": result[
                "speed-up"
            ].estimate(),
            "State-action pairs": Estimate(len(positions)),
            "Afterstates": Estimate(len(set(positions))),
            "v*(0, 0)": Estimate(values[0][0]),
            "v*(20, 20)": Estimate(values[20][20]),
        },
    )
