"""The runner: the same numbers everywhere, bounded memory, and a clean stop."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tracemalloc
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from math import sqrt

import pytest

from tdref.experiments import Runner, reproduce
from tdref.experiments.pool import process_pool
from tdref.experiments.runner import STEPS_PER_BLOCK, _cores, generator

SMALL = {"name": "maximization-bias", "runs": 90, "episodes": 300, "seed": 3}
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")


def noise(rng):
    return {"y": [1e9 + rng.random(), rng.gauss(0, 1)]}


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
        **options,
    )


@pytest.fixture(scope="module")
def expected():
    return reproduce(**SMALL, jobs=1)


@pytest.mark.parametrize("steps", [1, 500, STEPS_PER_BLOCK])
def test_means_and_errors_are_those_of_the_runs(steps):
    average = Runner(jobs=1).average({"": noise}, runs=333, seed=7, steps=steps)[""]["y"]
    for index, ys in enumerate(
        zip(*(noise(generator(7, run))["y"] for run in range(333)), strict=True)
    ):
        mean, error = average.estimate(index)
        assert mean == pytest.approx(statistics.fmean(ys), rel=1e-12)
        assert error == pytest.approx(statistics.stdev(ys) / sqrt(333), rel=1e-5)


def test_one_run_has_no_standard_error():
    assert Runner().average({"": noise}, runs=1, seed=0, steps=1)[""]["y"].errors is None


def test_seeds_share_no_runs():
    draws = [generator(seed, run).random() for seed in range(-12, 12) for run in range(120)]
    assert len(set(draws)) == len(draws)


def test_processes_and_threads_give_the_same_numbers(expected):
    assert reproduce(**SMALL, jobs=2) == expected
    with ThreadPoolExecutor(5) as threads:
        assert reproduce(**SMALL, executor=threads) == expected
        assert threads.submit(int).result() == 0  # it is left open


@pytest.mark.slow
def test_a_local_dask_cluster_gives_the_same_numbers(expected):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        assert reproduce(**SMALL, executor=client.get_executor()) == expected
        sweep = {"name": "step-size-asymptotic", "runs": 2, "episodes": 1}
        assert reproduce(**sweep, executor=client.get_executor()) == reproduce(**sweep, jobs=1)
        with pytest.raises(TypeError, match="get_executor"):
            reproduce(**SMALL, executor=client)


def test_a_script_needs_no_main_guard(tmp_path, expected):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "from tdref.experiments import reproduce\n"
        f"print(reproduce(**{SMALL}, jobs=2).series['Q-learning'].y)\n"
    )
    result = python(script, env={**os.environ, "PYTHONHASHSEED": "5"})
    assert (json.loads(result.stdout), result.stderr) == (expected.series["Q-learning"].y, "")


def test_a_browser_needs_neither_processes_nor_matplotlib(expected):
    program = (
        "import sys\n"
        "sys.modules.update(multiprocessing=None, matplotlib=None)\n"
        "import tdref.plots\n"
        "from tdref.experiments import reproduce\n"
        "sys.platform = 'emscripten'\n"
        f"print(reproduce(**{SMALL}, jobs=2).series['Q-learning'].y)"
    )
    assert json.loads(python("-c", program).stdout) == expected.series["Q-learning"].y


def test_progress_counts_every_run():
    calls = []
    runner = Runner(jobs=1, progress=lambda *call: calls.append(call))
    runner.average({1: noise, 2: noise}, runs=5, seed=0, steps=STEPS_PER_BLOCK // 2)
    assert calls == [(done, 10) for done in (0, 2, 4, 5, 7, 9, 10)]


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        Runner(jobs=1).average({"": noise}, runs=runs, seed=0, steps=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(10_000) < 2 * peak(500)


def test_an_interrupt_cancels_what_an_executor_has_not_begun():
    futures = []

    class Idle(Executor):
        def submit(self, *call):
            futures.append(Future())
            return futures[-1]

    def interrupt(done, total):
        if futures:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reproduce(**SMALL, executor=Idle(), progress=interrupt)
    assert len(futures) > 1
    assert all(future.cancelled() for future in futures)


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError, match="alpha must be in"):
        reproduce("cliff", alpha=2, jobs=2)


def test_a_dead_worker_is_reported():
    with pytest.raises(ChildProcessError, match="died"), process_pool(1) as pool:
        pool.submit(os._exit, 1).result()


@posix
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_no_worker_outlives_a_stopped_run(stop):
    program = (
        "import sys\n"
        "from tdref.experiments import reproduce\n"
        "try:\n"
        "    reproduce('infinite-variance', episodes=10**9, progress=lambda *_: print())\n"
        "except KeyboardInterrupt:\n"
        "    sys.exit(130)"
    )
    process = subprocess.Popen(
        [sys.executable, "-u", "-c", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    for _ in range(2 if _cores() > 1 else 1):
        process.stdout.readline()  # the second call comes while the workers start or run
    if stop == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)  # returns once no worker holds the pipes
    if stop == "ctrl-c":
        assert (process.returncode, errors) == (130, b"")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runs": 0}, "runs must be"),
        ({"episodes": 2.5}, "episodes must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"jobs": 1, "executor": Executor()}, "not both"),
        ({"steps": 5}, "and not steps"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        reproduce("cliff", **settings)
