"""Checking homework, through each interface, with start-up included."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import cpu_seconds, interleaved, print_table, ratio
from tests.campaign.generate import generate, kinds

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CLASS_SIZE = 200
# Of 52 public solutions that were surveyed, 47 import NumPy.
NUMPY_SHARE = 0.9


def main():
    with TemporaryDirectory() as name:
        one_submission(Path(name))
    with TemporaryDirectory() as name:
        whole_class(Path(name))


def one_submission(folder):
    with_numpy = folder / "hw.py"
    with_numpy.write_text(
        (EXAMPLES / "q_learning.py")
        .read_text()
        .replace("import random", "import random, numpy")
        .replace("    for _ in range(num", "    Q = numpy.array(Q)\n    for _ in range(num")
    )
    check = ["-m", "tdref", "check"]
    commands = {
        "Python, importing NumPy and no more": ["-c", "import numpy"],
        "`tdref check`, right": [*check, EXAMPLES / "q_learning.py"],
        "`tdref check`, wrong": [*check, EXAMPLES / "sarsa_with_a_mistake.py"],
        "`tdref check`, a notebook": [*check, EXAMPLES / "td0.ipynb"],
        "`tdref check`, right, with NumPy": [*check, with_numpy],
        "`pytest --homework`, right, with NumPy": ["-m", "pytest", "--homework", with_numpy],
    }
    seconds = interleaved(
        {label: lambda words=words: python(words, folder) for label, words in commands.items()}
    )
    baseline = next(iter(seconds.values()))
    rows = [
        [label, f"{median(s):.2f}", f"{ratio(s, baseline):.1f}"] for label, s in seconds.items()
    ]
    print_table(["One submission", "CPU seconds", "Ratio"], rows)


def whole_class(folder):
    """Half are right and half are wrong, in all shapes. None hangs, which would cost --timeout."""
    rng = random.Random(0)
    right = [kind for kind in kinds() if kind.mistake is None]
    wrong = [kind for kind in kinds() if kind.mistake not in (None, "never-finishes")]
    for number in range(CLASS_SIZE):
        kind = rng.choice(wrong if number % 2 else right)
        submission = generate(kind, rng, arrays=NUMPY_SHARE)
        (folder / str(number)).mkdir()
        (folder / str(number) / submission.name).write_text(submission.text, encoding="utf-8")

    outputs = []
    start = time.perf_counter()
    words = ["-m", "tdref", "check", ".", "--format", "json"]
    cpu = cpu_seconds(lambda: outputs.append(python(words, folder)))
    wall = time.perf_counter() - start
    row = [CLASS_SIZE, len(json.loads(outputs[0])["results"]), f"{cpu:.0f}", f"{wall:.0f}"]
    print_table(["Students", "Results", "CPU seconds", "Seconds on the clock"], [row])


def python(words, folder):
    done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True)
    if done.returncode not in (0, 1, 3):
        raise RuntimeError(done.stderr.decode())
    return done.stdout
