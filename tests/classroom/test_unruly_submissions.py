"""A submission that misbehaves gets its own result, and costs the others nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.classroom.support import RIGHT, WRONG, tdref, write

FAKE_REPORT = json.dumps({"results": [{"verdict": "pass"}]})


def doing(statement, source=RIGHT):
    """The submission, with one more statement at the start of its function."""
    return source.replace("    Q = ", f"    import os, sys, time\n    {statement}\n    Q = ", 1)


def test_a_class_with_every_kind_of_trouble(capsys, tmp_path):
    expected = {
        "a_right": (RIGHT, "pass", []),
        "does_not_parse": (RIGHT.replace("over:", "over"), "fail", ["crashes"]),
        "exits": (doing("sys.exit(0)"), "fail", ["crashes"]),
        "fakes": (doing(f"print({FAKE_REPORT!r})", WRONG), "fail", ["next-action-resampled"]),
        "floods": (doing("sys.stdout.write('x' * 10**7)"), "pass", []),
        "z_right": (RIGHT, "pass", []),
    }
    no_pass = {
        "dies": doing(f"print({FAKE_REPORT!r}, flush=True); os._exit(0)"),
        "eats_memory": doing("hoard = bytes(2**44)"),
    }
    sources = {name: source for name, (source, *_) in expected.items()} | no_pass
    write(tmp_path, {f"{name}.py": source for name, source in sources.items()})

    status, out, err = tdref(capsys, "check", tmp_path, "--format", "json")
    results = json.loads(out)["results"]
    got = {Path(r["file"]).stem: (r["verdict"], r["mistakes"]) for r in results}
    assert (status, len(results)) == (1, len(sources))
    assert all(got.pop(name)[0] != "pass" for name in no_pass)
    assert got == {name: (verdict, mistakes) for name, (_, verdict, mistakes) in expected.items()}
    assert len(out + err) < 20_000


@pytest.mark.parametrize("form", ["text", "csv", "gradescope"])
def test_control_characters_never_reach_the_screen(capsys, tmp_path, form):
    write(tmp_path, {"hw.py": doing(r"raise ValueError('look\x1b[2J\x9b\r')")})
    _, out, _ = tdref(capsys, "check", tmp_path, "--format", form)
    assert "look" in out
    assert out.replace("\n", "").isprintable()


@pytest.mark.slow
def test_hangs_and_endless_floods_are_cut_off(capsys, tmp_path):
    loops = {"spins": "pass", "sleeps": "time.sleep(99)", "floods": "print('x' * 999)"}
    files = {f"{name}.py": doing(f"while True: {body}") for name, body in loops.items()}
    write(tmp_path, files | {"z_right.py": RIGHT})
    _, out, _ = tdref(capsys, "check", tmp_path, "--timeout", "5", "--format", "json")
    mistakes = [(r["verdict"], *r["mistakes"]) for r in json.loads(out)["results"]]
    assert mistakes == [*[("fail", "never-finishes")] * 3, ("pass",)]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_leaves_no_submission_running(tmp_path):
    started = tmp_path / "started"
    started.mkdir()
    waits = doing(f"open(os.path.join({str(started)!r}, str(os.getpid())), 'w'); time.sleep(99)")
    folder = write(tmp_path / "class", {f"student{n}.py": waits for n in range(40)})
    with subprocess.Popen(
        [sys.executable, "-m", "tdref", "check", folder],
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs, such as some CI runs, inherit an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        while not any(started.iterdir()) and command.poll() is None:
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
        _, err = command.communicate(timeout=20)
    assert (command.returncode, err) == (130, "tdref: interrupted\n")
    for process in started.iterdir():
        with pytest.raises(ProcessLookupError):
            os.kill(int(process.name), 0)
