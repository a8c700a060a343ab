"""A real run of pytest, as a student would start it."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def run_pytest():
    """Other installed plugins are kept out, because loading them takes most of a run's time."""

    def run(folder, *words):
        command = [sys.executable, "-m", "pytest", "-p", "tdref", "-p", "no:cacheprovider", *words]
        settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1", "COLUMNS": "200"}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, encoding="utf-8"
        )
        return done.returncode, done.stdout + done.stderr

    return run
