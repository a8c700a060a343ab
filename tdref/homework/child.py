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
    time.sleep = lambda seconds: None  # pauses are for people watching
    with open(request["reply"], "w", encoding="utf-8") as reply:
        try:
            program = open_program(path)
            tasks = _tasks(program, request)[request["skip"] :]
        except Exception as error:
            _send([Subject(None, None, path.name, [])], reply)
            unreadable = Problem(f"The file cannot be read: {error}.")
            problem = unreadable if isinstance(error, Unreadable) else Problem.own_fault(error)
            _send(Recording(problem=problem), reply)
        else:
            _send([task.subject for task in tasks], reply)
            loader = Loader(program)
            for task in tasks:
                _send(_record(loader, task, request), reply)
    os._exit(0)  # without waiting for the submission's threads or exit handlers


def _send(part: list[Subject] | Recording, reply: TextIO) -> None:
    reply.write(encode(part))
    reply.flush()


def _record(loader: Loader, task: Task, request: dict[str, Any]) -> Recording:
    if isinstance(task.work, Problem):
        return Recording(problem=task.work)
    random.seed(request["seed"])
    stall = min(_LONGEST_STALL, request["timeout"] / 3)
    try:
        return record(loader, task.work, request["seed"], stall)
    except KeyboardInterrupt:  # the child has no terminal, so the submission raised it
        return Recording(problem=Problem("The code raised KeyboardInterrupt.", ["crashes"]))
    except BaseException as error:
        return Recording(problem=Problem.own_fault(error))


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
