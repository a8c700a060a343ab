"""The process in which a submission runs. It records and replies; it decides nothing."""

import json
import os
import random
import sys
import time
from pathlib import Path
from typing import Any, TextIO

from tdref.homework.driving.session import record
from tdref.homework.limits import confine
from tdref.homework.loading.loader import Loader
from tdref.homework.loading.program import Program, open_program
from tdref.homework.loading.source import Unreadable, read_source
from tdref.homework.planning import Task, adapter_tasks, is_adapter, plan_tasks
from tdref.homework.recording import Problem, Recording, Subject
from tdref.homework.reply import encode
from tdref.homework.results import Expectation

_LONGEST_STALL = 3.0


def main() -> None:
    """Serve the request whose path is the last argument."""
    request = json.loads(Path(sys.argv[-1]).read_text(encoding="utf-8"))
    confine(request["timeout"])
    path = Path(request["path"])
    sys.argv[:] = [path.name]
    time.sleep = lambda seconds: None  # type: ignore[assignment]  # pauses are for people watching
    with open(request["reply"], "w", encoding="utf-8") as reply:
        try:
            _serve(open_program(path), request, reply)
        except Unreadable as error:
            reply.write(encode([Subject(None, None, path.name, [])]))
            reply.write(encode(Recording(problem=Problem(f"The file cannot be read: {error}."))))
    os._exit(0)  # without waiting for the submission's threads or exit handlers


def _serve(program: Program, request: dict[str, Any], reply: TextIO) -> None:
    tasks = _tasks(program, request)[request["skip"] :]
    loader, seed = Loader(program), request["seed"]
    stall = min(_LONGEST_STALL, request["timeout"] / 3)
    print(encode([task.subject for task in tasks]), end="", file=reply, flush=True)
    for task in tasks:
        random.seed(seed)
        if isinstance(task.work, Problem):
            recording = Recording(problem=task.work)
        else:
            recording = record(loader, task.work, seed, stall)
        print(encode(recording), end="", file=reply, flush=True)


def _tasks(program: Program, request: dict[str, Any]) -> list[Task]:
    expect = [Expectation(*one) for one in request["expect"]]
    if not request["adapter"] or (program.main.broken and not program.main.cell_starts):
        return plan_tasks(program, expect)
    file, name = request["adapter"]
    source = read_source(Path(file))
    program.add(source)
    adapters = [
        one
        for one in program.statements[source]
        if one.name == name or (not name and is_adapter(one))
    ]
    return adapter_tasks(program, adapters, expect)
