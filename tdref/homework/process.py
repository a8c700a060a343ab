"""Start the child in a scratch folder, wait for it, and end it with all that it started."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tdref.homework.reply import MAX_BYTES, Reply, decode

# The child imports this very tdref, installed or not, and nothing from its scratch folder.
_START = (
    "import sys; rest = [*filter(None, sys.path)]; sys.path[:] = [sys.argv[1]]; import tdref; "
    "sys.path[:] = rest; from tdref.homework.child import main; main()"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONWARNINGS": "ignore",
    "MPLBACKEND": "agg",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_running: set["subprocess.Popen[bytes]"] = set()


class Ending(NamedTuple):
    """What the child replied, and its exit status; None if its time ran out."""

    reply: Reply
    status: int | None


def run_child(request: dict[str, Any]) -> Ending:
    """Have a child serve the request within `request["timeout"]` seconds."""
    with tempfile.TemporaryDirectory(prefix="tdref-", ignore_cleanup_errors=True) as folder:
        asked, answered, scratch = (Path(folder, name) for name in ("request", "reply", "scratch"))
        asked.write_text(json.dumps({**request, "reply": str(answered)}), encoding="utf-8")
        scratch.mkdir()
        child = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).parents[2]), str(asked)],
            cwd=scratch,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        status = _wait(child, request["timeout"])
        data = b""
        with suppress(OSError), answered.open("rb") as file:
            data = file.read(MAX_BYTES)
    return Ending(decode(data), status)


def _wait(child: "subprocess.Popen[bytes]", timeout: float) -> int | None:
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        _stop(child)

    timer = threading.Timer(timeout, expire)  # `wait(timeout)` polls, and wakes up to 50 ms late
    _running.add(child)
    try:
        timer.start()
        status = child.wait()
    finally:
        timer.cancel()
        _stop(child)
        child.wait()
        _running.discard(child)
    return None if expired.is_set() else status


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()  # its job object ends the rest
        else:
            os.killpg(child.pid, signal.SIGKILL)


def stop_all() -> None:
    """End every child that is running, as after Ctrl-C."""
    for child in list(_running):
        _stop(child)
