"""`tdref race`: learn a racetrack, and compare the result with the optimum."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path

from tdref.cli.progress import Progress
from tdref.cli.race_report import as_json, as_text
from tdref.envs.racetrack import RULES, Racetrack
from tdref.envs.racetrack_grid import shipped_tracks
from tdref.plots import heatmap
from tdref.racing import ALGORITHMS, Moment, Run, Settings, cell_values, drive, race, score
from tdref.racing.run import BLOCK
from tdref.racing.saved import load, save, saved_file
from tdref.racing.settings import DEFAULT_ALPHA, DEFAULT_EPISODES, DEFAULT_N
from tdref.terminal.replay import replay
from tdref.terminal.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    default = Settings()
    add = parser.add_argument
    add("track", metavar="TRACK", help=f"a track file, or one of {', '.join(shipped_tracks())}")
    add("--rules", choices=RULES, help="default: lecture, or with --load the file's")
    add("--format", choices=["text", "json"], default="text", help="default: text")

    training = parser.add_argument_group("training")
    add = training.add_argument
    add(
        "--algorithm",
        choices=ALGORITHMS,
        metavar="NAME",
        help=f"{', '.join(ALGORITHMS)} (default: the first)",
    )
    budget = training.add_mutually_exclusive_group().add_argument
    budget("--episodes", type=int, metavar="N", help=f"default: {DEFAULT_EPISODES}")
    budget("--steps", type=int, metavar="N", help="train for N steps instead")
    add("--alpha", type=float, help=f"step size (default: {DEFAULT_ALPHA}; Monte Carlo averages)")
    add("--epsilon", type=float, help=f"exploration rate (default: {default.epsilon:g})")
    add("--gamma", type=float, help=f"discount (default: {default.gamma:g})")
    add("--initial", type=float, help=f"initial action value (default: {default.initial:g})")
    add("--n", type=int, help=f"the n of n_step_sarsa (default: {DEFAULT_N})")
    add("--seed", type=int, metavar="N", help="default: a new one, which is printed")

    add = parser.add_argument_group("files and pictures").add_argument
    add("--save", type=_file, metavar="FILE", help="save the learned table as JSON")
    add("--load", type=Path, metavar="FILE", help="score a saved table, without training")
    add("--heatmap", type=Path, metavar="FILE", help="a .png of the values, or a .gif of learning")
    add("--watch", action="store_true", help="replay a race in the terminal")


def _file(text: str) -> Path:
    if text.endswith(("/", os.sep)):  # which Path would drop
        raise ArgumentTypeError(f"{printable(text)} names a folder, not a file")
    return Path(text)


def run(arguments: Namespace) -> int:
    """Check all that can fail, train or load, write the files, and only then score and show."""
    options = {field.name: getattr(arguments, field.name) for field in fields(Settings)}
    given = {name: value for name, value in options.items() if value is not None}
    settings = Settings(**given)
    env = Racetrack.load(arguments.track, arguments.rules or "lecture")
    _check_outputs(arguments.save, arguments.heatmap)

    animated = bool(arguments.heatmap) and arguments.heatmap.suffix.lower() == ".gif"
    frames: list[heatmap.Frame] = []
    if arguments.load:
        _note_unused([name for name in given if name != "seed"], "with --load")
        result = _load(arguments.load, env, arguments.rules)
    else:
        unused = [name for name in ("alpha", "n") if name not in settings.learner_arguments()]
        _note_unused([name for name in unused if name in given], f"on {settings.algorithm}")
        result = _train(env, settings, frames if animated else None)

    if arguments.save:
        save(result, arguments.save)
    if arguments.heatmap:
        last = _last_frame(result)
        picture = (
            heatmap.gif(env.track, [*frames, last]) if animated else heatmap.png(env.track, last)
        )
        heatmap.heatmap_file(arguments.heatmap).write(picture)
    _show(result, arguments)
    return 0


def _check_outputs(saved: Path | None, picture: Path | None) -> None:
    outputs = [saved_file(saved)] if saved else []
    outputs += [heatmap.heatmap_file(picture)] if picture else []
    if len({output.target for output in outputs}) < len(outputs):
        raise ValueError(f"--save and --heatmap both name {saved}")
    for output in outputs:
        output.check()


def _note_unused(names: list[str], where: str) -> None:
    for name in names:
        print(f"tdref: --{name} has no effect {where}", file=sys.stderr)


def _load(path: Path, env: Racetrack, rules: str | None) -> Run:
    loaded = load(path, env.track)
    if rules and rules != loaded.env.rules.name:
        raise ValueError(
            f"cannot load {path}: it was saved under the {loaded.env.rules.name}'s rules, "
            f"not the {rules}'s"
        )
    return loaded


def _train(env: Racetrack, settings: Settings, frames: list[heatmap.Frame] | None) -> Run:
    """Run with a progress line, adding to `frames` if there is to be an animation."""
    next_frame = 0.0

    def watcher(moment: Moment) -> None:
        nonlocal next_frame
        episodes, recent = len(moment.lengths), moment.lengths[-BLOCK:]
        mean = f"mean length {sum(recent) / len(recent):,.1f}" if recent else "no finish yet"
        if settings.steps:
            progress(moment.steps, settings.steps, f"steps, {episodes:,} episodes, {mean}")
        else:
            note = f"episodes, {moment.steps:,} steps, {mean}"
            progress(episodes, settings.episodes or DEFAULT_EPISODES, note)
        if frames is not None and moment.steps >= next_frame:
            next_frame = _time_of_next_frame(moment.steps)
            title = _title(settings, episodes, moment.steps)
            frames.append(heatmap.Frame(title, cell_values(moment.table().tried)))

    with Progress("training") as progress:
        return race(env, settings, watcher if frames is not None or sys.stderr.isatty() else None)


def _time_of_next_frame(steps: int) -> float:
    """Frames thin out as the run goes on, so that a run of any length makes a short film."""
    return min(steps * 1.5, steps * 1.08 + 4_000)


def _title(settings: Settings, episodes: int, steps: int) -> str:
    return f"{settings.algorithm} after {episodes:,} episodes, {steps:,} steps"


def _last_frame(result: Run) -> heatmap.Frame:
    training = result.training
    title = _title(training.settings, training.episodes, training.steps) if training else ""
    return heatmap.Frame(title, cell_values(result.table.tried))


def _show(result: Run, arguments: Namespace) -> None:
    env, training = result.env, result.training
    with Progress("scoring") as progress:
        progress(0, 1, "exactly, which is slow for a barely trained table on a large track")
        scored = score(env, result.table)
    seed = training.settings.seed if training and arguments.seed is None else arguments.seed
    limit = max(100, round(5 * scored.optimal_steps))
    driven = drive(env, result.table, seed=seed or 0, limit=limit)
    if arguments.format == "json":
        print(json.dumps(as_json(arguments.track, result, scored, driven)), flush=True)
    else:
        print(as_text(arguments.track, result, scored, driven), flush=True)
    if arguments.watch:
        replay(env.track, driven, sys.stderr if arguments.format == "json" else sys.stdout)
