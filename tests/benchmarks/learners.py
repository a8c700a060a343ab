"""The four control learners on the cliff, through `train`, against other libraries."""

import subprocess
import sys
from statistics import median

import tdref
from tests.benchmarks import cliff_peers
from tests.benchmarks.cliff_peers import ALPHA, EPISODES, EPSILON
from tests.benchmarks.timing import interleaved, print_table, ratio

POLICY = tdref.EpsilonGreedy(EPSILON)
LEARNERS = {
    "Q-learning": (tdref.QLearning, {}),
    "Sarsa": (tdref.Sarsa, {}),
    "Expected Sarsa": (tdref.ExpectedSarsa, {"target": POLICY}),
    "Double Q": (tdref.DoubleQLearning, {}),
}
PEERS = ["table_rl", "introrl", "msdm", "rlax", "rlax_drawn_ahead", "inlined"]


def ours(algorithm):
    kind, settings = LEARNERS[algorithm]

    def run():
        cliff = tdref.envs.CliffWalking()
        learner = kind(cliff.actions, alpha=ALPHA, gamma=1, **settings)
        return sum(tdref.train(learner, cliff, POLICY, episodes=EPISODES, seed=0).lengths)

    return run


def compare(algorithm):
    runs, cells = {"tdref": ours(algorithm)}, dict.fromkeys(PEERS, "")
    for peer in PEERS:
        try:
            if run := getattr(cliff_peers, peer)(algorithm):
                runs[peer] = run
        except ModuleNotFoundError:
            cells[peer] = "missing"

    steps = {label: [] for label in runs}
    counted = {label: lambda k=label: steps[k].append(runs[k]()) for label in runs}
    speeds = {
        label: [n / s for n, s in zip(steps[label], seconds, strict=True)]
        for label, seconds in interleaved(counted, rounds=9).items()
    }
    own = speeds.pop("tdref")
    cells |= {peer: f"{ratio(own, speeds[peer]):.2f}×" for peer in speeds}
    return [algorithm, f"{median(own) / 1000:,.0f}", *cells.values()]


def start_up():
    programs = [
        "pass",
        "import tdref",
        "from tdref import QLearning, train",
        "from tdref import *; from tdref import envs",
    ]
    seconds = interleaved(
        {
            code: lambda c=code: [subprocess.run([sys.executable, "-c", c]) for _ in range(5)]
            for code in programs
        },
        rounds=9,
    )
    bare = seconds.pop("pass")
    for code, times in seconds.items():
        extra = median(a - b for a, b in zip(times, bare, strict=True)) / 5
        yield f"`{code}`", f"{1000 * extra:.0f}"


def main():
    print_table(["", "tdref, thousand steps/s", *PEERS], [compare(name) for name in LEARNERS])
    print_table(["Program", "ms beyond a bare interpreter"], start_up())
