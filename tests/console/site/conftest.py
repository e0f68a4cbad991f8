import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def stand_in_pages(settings):
    settings.ROOT_URLCONF = "tests.console.site.pages"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def start(home):
    """`start(*arguments, **environment)` runs `warrant` in the background, in a home of its own."""
    started = []

    def start(*arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-c", "from console.site.cli import main; main()", *arguments],
            env=os.environ | {"WARRANT_HOME": str(home)} | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def warrant(start):
    """Runs `warrant` to its end."""

    def run(*arguments, **environment):
        process = start(*arguments, **environment)
        output = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    return run
