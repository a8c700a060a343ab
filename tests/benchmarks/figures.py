"""Each `tdref figure` command, at its default size and with ten times the runs."""

import subprocess
import sys
from functools import partial
from statistics import median
from time import perf_counter

from tdref.experiments import FIGURES
from tests.benchmarks.timing import interleaved


def command(walls, *words):
    start = perf_counter()
    call = [sys.executable, "-m", "tdref", "figure", *words]
    subprocess.run(call, check=True, stdout=subprocess.DEVNULL)
    walls.append(perf_counter() - start)


def main(names=FIGURES):
    print("| `tdref figure` | Runs | Wall s | CPU s | Ten times the runs: wall s | CPU s | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in names:
        runs = FIGURES[name].defaults.get("runs")
        sizes = {"default": [], **({"larger": ["--runs", str(10 * runs)]} if runs else {})}
        walls = {size: [] for size in sizes}
        calls = {size: partial(command, walls[size], name, *words) for size, words in sizes.items()}
        cpu = {size: median(times) for size, times in interleaved(calls, rounds=1).items()}
        cells = [f"{seconds:.1f}" for size in sizes for seconds in (median(walls[size]), cpu[size])]
        cells += [f"{cpu['larger'] / cpu['default']:.1f}"] if runs else [""] * 3
        print(f"| `{name}` | {runs or ''} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or FIGURES)
