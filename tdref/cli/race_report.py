"""What `tdref race` prints."""

from dataclasses import asdict
from typing import Any

from tdref.envs.racetrack import ACTIONS
from tdref.racing import Drive, Run, Score, Training
from tdref.racing.run import BLOCK
from tdref.terminal.replay import CRASH, TRAIL, describe_ending, draw_path
from tdref.terminal.text import printable

_MOST_BLOCKS_SHOWN = 6


def as_json(track: str, run: Run, score: Score, race: Drive) -> dict[str, Any]:
    """The report as plain data."""
    training = run.training
    return {
        "track": track,
        "rules": run.env.rules.name,
        "algorithm": training.settings.algorithm if training else None,
        "seed": training.settings.seed if training else None,
        "settings": asdict(training.settings) if training else None,
        "episodes": training.episodes if training else 0,
        "finished_episodes": training.finished if training else 0,
        "steps": training.steps if training else 0,
        "gave_up": training.gave_up if training else False,
        "mean_lengths": training.mean_lengths if training else [],
        "optimal_steps": score.optimal_steps,
        "greedy_steps": score.greedy_steps,
        "untried_share": score.untried_share,
        "reachable_pairs": score.reachable_pairs,
        "actions": ACTIONS,
        "start_values": [
            {"cell": state[:2], "q": list(run.table[state].values())}
            for _, state in run.env.starts()
        ],
        "race": {"states": [step.state for step in race.steps], "ending": race.ending},
    }


def as_text(track: str, run: Run, score: Score, race: Drive) -> str:
    """The report for a reader, with the verdict last, where it stays on the screen."""
    grid = run.env.track
    heading = f"{printable(track)}: {grid.height} × {grid.width}, the {run.env.rules.name}'s rules"
    sections = [
        [heading, *(_training(run.training) if run.training else [])],
        [
            f"One greedy race ({TRAIL} the car, {CRASH} a crash): {describe_ending(race)}",
            *draw_path(grid, race),
        ],
        _start_values(run),
        _verdict(score),
    ]
    return "\n\n".join("\n".join(section) for section in sections)


def _training(training: Training) -> list[str]:
    settings = asdict(training.settings)
    numbers = [
        f"{name} {settings[name]:g}"
        for name in ("n", "alpha", "epsilon", "gamma", "initial")
        if settings[name] is not None
    ]
    lines = [
        ", ".join([settings["algorithm"], *numbers, f"seed {settings['seed']}"]),
        f"Steps: {training.steps:,}. Episodes: {training.episodes:,}, "
        f"of which {training.finished:,} reached the finish.",
    ]
    if training.gave_up:
        lines.append("Training stopped at its step limit; --steps sets another.")
    means = training.mean_lengths
    if means:
        last = len(means) - 1
        spread = (
            round(last * (i / (_MOST_BLOCKS_SHOWN - 1)) ** 2) for i in range(_MOST_BLOCKS_SHOWN)
        )
        blocks = list(dict.fromkeys(spread))
        lines += [
            "",
            f"{f'{BLOCK} episodes from':<18}" + "".join(f"{b * BLOCK + 1:>10,}" for b in blocks),
            f"{'mean length':<18}" + "".join(f"{means[b]:>10,.1f}" for b in blocks),
        ]
    return lines


def _start_values(run: Run) -> list[str]:
    lines = [
        "Action values at rest on each start cell (* best)",
        f"{'dy,dx':<7}" + "".join(f"{f'{dy},{dx}':>7} " for dy, dx in ACTIONS),
    ]
    for _, state in run.env.starts():
        values = [float(value) for value in run.table[state].values()]
        cells = [f"{_short(value):>7}{'*' if value == max(values) else ' '}" for value in values]
        lines.append(f"{f'{state[0]},{state[1]}':<7}" + "".join(cells))
    return [line.rstrip() for line in lines]


def _short(value: float) -> str:
    if abs(value) < 999:
        return f"{value:.2f}"
    return f"{value:.0f}" if abs(value) < 99_999 else f"{value:.0e}"


def _verdict(score: Score) -> list[str]:
    best, greedy = score.optimal_steps, score.greedy_steps
    if greedy is None:
        learned = "may never finish"
    elif greedy > 1_000 * best:
        learned = f"{greedy:.3g} steps: it finishes only by chance"
    else:
        learned = f"{greedy:,.4f} steps, {greedy / best:,.2f} times the optimum"
    return [
        f"Never tried:   {score.untried_share:.1%} of {score.reachable_pairs:,} reachable "
        "state-action pairs",
        f"Optimum:       {best:,.4f} steps on average from a random start",
        f"Greedy policy: {learned}",
    ]
