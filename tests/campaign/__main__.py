"""Run the campaign, print its table, and keep each submission that went amiss."""

import sys
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

from tdref.cli.progress import Progress
from tests.benchmarks.timing import print_table
from tests.campaign.trial import plan, run

OUTCOMES = ("as it should", "not named", "unchecked", "wrong verdict")


def main():
    parser = ArgumentParser(prog="python -m tests.campaign", description=__doc__)
    parser.add_argument("--checks", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--first", type=int, default=0, help="the number of the first trial")
    parser.add_argument("--only", default="", help="a word of a shape, algorithm or mistake")
    parser.add_argument("--jobs", type=int, help="default: one for each core")
    parser.add_argument("--keep", type=Path, default=Path("build/campaign"), metavar="FOLDER")
    options = parser.parse_args()

    trials = [t for t in plan(options.checks, options.first) if options.only in str(tuple(t[1]))]
    if not trials:
        parser.error("no trial matches")
    counts, seen = Counter(), set()
    pool = ProcessPoolExecutor(options.jobs, initializer=signal, initargs=(SIGINT, SIG_IGN))
    # Ctrl-C ends the run early, with the table of what was done.
    with suppress(KeyboardInterrupt), Progress("checking") as progress:
        for trial in pool.map(run, *zip(*trials, strict=True)):
            counts[trial.truth, trial.outcome] += 1
            seen.add(trial.kind)
            progress(counts.total(), len(trials))
            if trial.outcome != "as it should":
                print(keep(trial, options.keep), flush=True)
    pool.shutdown(cancel_futures=True)

    rows = [
        [truth, sum(counts[truth, o] for o in OUTCOMES), *(counts[truth, o] for o in OUTCOMES)]
        for truth in ("right", "catalogued", "uncatalogued")
    ]
    print(f"\n{counts.total():,} checks of {len(seen):,} kinds\n")
    print_table(["submission", "checks", *OUTCOMES], rows)
    return any(outcome == "wrong verdict" for _, outcome in counts)


def keep(trial, folder):
    """Save the submission and its reports, and say in one line what happened."""
    folder = folder / str(trial.number)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / trial.submission.name).write_text(trial.submission.text, encoding="utf-8")
    reports = "\n\n".join(result.message for result in trial.results)
    (folder / "report.txt").write_text(reports, encoding="utf-8")
    got = [(result.verdict, *result.mistakes) for result in trial.results]
    fields = [trial.outcome, folder, *trial.kind, trial.submission.variations, got]
    return " | ".join(map(str, fields))


if __name__ == "__main__":
    sys.exit(main())
