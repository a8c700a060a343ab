"""Timing that survives a noisy machine: CPU time, with the contestants taking turns."""

import os
import time
from statistics import median


def cpu_seconds(work):
    """CPU time of one call, that of finished child processes included."""

    def now():
        times = os.times()
        return time.process_time() + times.children_user + times.children_system

    start = now()
    work()
    return now() - start


def interleaved(contestants, rounds=5):
    """Run each of {label: callable} once per round; give {label: [CPU seconds per round]}."""
    seconds = {label: [] for label in contestants}
    for _ in range(rounds):
        for label, work in contestants.items():
            seconds[label].append(cpu_seconds(work))
    return seconds


def ratio(numerators, denominators):
    """The median of the round-by-round ratios."""
    return median(a / b for a, b in zip(numerators, denominators, strict=True))


def print_table(header, rows):
    """Print a Markdown table."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(str(cell) for cell in row) + " |")
    print()
