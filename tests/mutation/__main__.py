"""Mutation testing: `python -m tests.mutation [PATH...]` (needs `fork`, so not on Windows).

Each mutant runs in a scratch copy of the project. One that its tests do not notice must be listed
in `equivalent/*.txt`, under a comment that says why it cannot change a result, by the start of the
line that this command prints for it.
"""

import os
import shutil
import signal
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import hypothesis.strategies  # noqa: F401  (imported once here, and not again by each mutant)
import pytest

from tests.mutation.mutants import mutants

ROOT = Path(__file__).parents[2]
CPU_SECONDS_PER_TEST = 5
CORE_TESTS = ["learners", "tables", "policies", "experience", "training", "numpy_numbers"]
CORE = [*(f"tests/core/test_{name}.py" for name in CORE_TESTS), "tests/theorems"]
CORE_MODULES = "arithmetic chance double_tables experience policies schedules tables training"

TESTS_FOR = {
    **{f"tdref/{name}.py": CORE for name in CORE_MODULES.split()},
    "tdref/learners/afterstates.py": [CORE[0], "tests/experiments/test_car_rental.py"],
    "tdref/learners": CORE,
    "tdref/solvers": ["tests/solvers"],
    "tdref/batch": ["tests/theorems/test_batch.py"],
}


def tests_for(path):
    return next(tests for start, tests in TESTS_FOR.items() if path.startswith(start))


class Watchdog:
    """Ends the process when a mutant sends a test into an endless loop."""

    def pytest_collection(self):
        signal.setitimer(signal.ITIMER_VIRTUAL, 10 * CPU_SECONDS_PER_TEST)

    def pytest_runtest_setup(self):
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_PER_TEST)


def passes(tests):
    """Run tests in a child process, so that each run imports tdref afresh."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    import resource

    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = (
        "-x -q --tb=no --assert=plain -p _hypothesis_pytestplugin --hypothesis-profile=no-shrinking"
    )
    os._exit(pytest.main([*options.split(), *tests], plugins=[Watchdog()]))


def enter_own_copy(scratch):
    copy = Path(scratch, str(os.getpid()))
    for name in "tdref", "tests", "tracks":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    os.chdir(copy)
    sys.dont_write_bytecode = False  # so that only the mutated file is compiled again
    sys.path.insert(0, str(copy))
    del sys.modules["tests"]  # so that the tests' helpers come from the copy too


def overwrite(file, content):
    file.write_bytes(content)
    # Mutants come faster than the clock by which Python judges its cached bytecode.
    for cached in file.parent.glob(f"__pycache__/{file.stem}.*"):
        cached.unlink()


def survives(path, source):
    file = Path(path)
    original = file.read_bytes()
    overwrite(file, source.encode())
    try:
        return passes(tests_for(path))
    finally:
        overwrite(file, original)


def main(targets):
    files = {
        file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
        for target in targets
        for file in sorted((ROOT / target).rglob("*.py")) or [ROOT / target]
    }
    equivalent = tuple(
        line
        for listing in Path(__file__).parent.glob("equivalent/*.txt")
        for line in listing.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("#")
    )
    tally, alive = Counter(), []
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(None, get_context("fork"), enter_own_copy, [scratch]) as pool,
    ):
        for path in {tuple(tests_for(path)): path for path in files}.values():
            if not pool.submit(survives, path, files[path]).result():
                sys.exit(f"the tests of {path} fail without any mutation")
        runs = [
            (f"{path} {mutant.name}", mutant.line, pool.submit(survives, path, mutant.source))
            for path, source in files.items()
            for mutant in mutants(source)
        ]
        for name, line, run in runs:
            listed = "equivalent" if name.startswith(equivalent) else "survived"
            tally[fate := listed if run.result() else "killed"] += 1
            alive += [name] * run.result()
            if fate == "survived":
                print(f"{name}  (line {line})", flush=True)
    for line in equivalent:
        if line.split()[0] in files and not any(name.startswith(line) for name in alive):
            print(f"listed, but killed or gone: {line}")
    print(", ".join(f"{tally[fate]} {fate}" for fate in ("killed", "equivalent", "survived")))
    return 1 if tally["survived"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or TESTS_FOR))
