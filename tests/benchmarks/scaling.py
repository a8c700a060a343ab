"""The other learners, on a job and on one ten times as large: time and peak memory."""

import tracemalloc
from fractions import Fraction
from statistics import median

import tdref
from tdref import ByVisit, EpsilonGreedy, envs, train
from tests.benchmarks.timing import interleaved, print_table, ratio

SOFT = EpsilonGreedy(0.1)
FLOATS = {"alpha": 0.1, "gamma": 0.9}


def on(make_env, make_learner, policy=None):
    def run(steps):
        env = make_env()
        train(make_learner(env.actions), env, policy, steps=steps, seed=0)

    return run


def endless():
    return envs.FromDict({s: {a: [(1, a - s, a)] for a in range(4)} for s in range(4)})


def taxi():
    import gymnasium

    return envs.from_gymnasium(gymnasium.make("Taxi-v4"))


def q_learning(actions):
    return tdref.QLearning(actions, **FLOATS)


cliff = envs.CliffWalking
by_visit = ByVisit(lambda n: n**-0.8)
JOBS = {
    "Q-learning, continuing task": (20_000, on(endless, q_learning)),
    "TD(0), random walk": (20_000, on(envs.RandomWalk, lambda _: tdref.TD0(**FLOATS))),
    "TD(0), fixed policy": (
        20_000,
        on(endless, lambda _: tdref.TD0(**FLOATS), tdref.FixedPolicy(lambda s: {0: 0.3, 3: 0.7})),
    ),
    "Sarsa, α and ε by visit": (
        20_000,
        on(cliff, lambda a: tdref.Sarsa(a, alpha=by_visit, gamma=1), EpsilonGreedy(by_visit)),
    ),
    "8-step Sarsa, cliff": (20_000, on(cliff, lambda a: tdref.NStepSarsa(a, n=8, **FLOATS))),
    "Monte Carlo, one long episode": (20_000, on(endless, lambda _: tdref.MonteCarlo(gamma=0.9))),
    "Off-policy Monte Carlo control, one long episode": (
        20_000,
        on(endless, lambda a: tdref.OffPolicyMonteCarloControl(a, gamma=0.9), SOFT),
    ),
    "Q-learning, Gymnasium's Taxi": (20_000, on(taxi, q_learning)),
    "Q-learning in Fractions, cliff": (
        2_000,
        on(cliff, lambda a: tdref.QLearning(a, alpha=Fraction(1, 2), gamma=1)),
    ),
}


def peak_kilobytes(run, steps):
    tracemalloc.start()
    run(steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1000:,.0f}"


def measure(name, steps, run):
    seconds = interleaved({"small": lambda: run(steps), "large": lambda: run(10 * steps)}, rounds=3)
    return [
        name,
        f"{steps:,}",
        f"{10 * steps / median(seconds['large']) / 1000:,.0f}",
        f"{ratio(seconds['large'], seconds['small']):.1f}×",
        f"{peak_kilobytes(run, steps)} → {peak_kilobytes(run, 10 * steps)}",
    ]


def main():
    print_table(
        ["Job", "Steps", "Thousand steps/s", "Time for 10× the steps", "Peak kB"],
        [measure(name, *job) for name, job in JOBS.items()],
    )
