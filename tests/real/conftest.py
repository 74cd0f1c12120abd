import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from vendors import Vendors

REPOSITORY = Path(__file__).resolve().parents[2]
MIRROR = [sys.executable, REPOSITORY / "scripts/mirror"]


class Machine:
    """An empty home, a copy of examples/, and a mirror at a URL of its own."""

    def __init__(self, directory, sources):
        self.directory = directory
        self.sources = sources
        shutil.copytree(REPOSITORY / "examples", directory / "examples", ignore=shutil.ignore_patterns("*.lock"))
        path = f"{os.environ.get('GPUENV_BUILD', REPOSITORY / 'build')}:/usr/bin:/bin"
        self.vendors = Vendors(directory / "vendors", sources["GPUENV_SOURCE_PYPI"])
        self.env = {"PATH": path, "HOME": str(directory), "GPUENV_HOME": str(directory / "home")}
        self.env.update(sources | self.vendors.sources)

    def shell(self, script, shell="bash", status=0):
        """Returns both streams."""
        result = subprocess.run(
            [shell, "-euc", script],
            cwd=self.directory,
            env=self.env,
            input="",
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def fill_mirror(self, lock):
        subprocess.run([*MIRROR, "fill", self.directory / lock], check=True)


@contextlib.contextmanager
def running_machine(name, *mirror_options):
    """A machine holds gigabytes, so it goes when its tests end, passed or not."""
    with contextlib.ExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory(prefix=name))
        mirror = stack.enter_context(subprocess.Popen([*MIRROR, "serve", *mirror_options], stdout=subprocess.PIPE))
        stack.callback(mirror.terminate)
        sources = dict(word.split("=") for word in mirror.stdout.readline().decode().split()[1:])
        assert len(sources) == 2
        machine = Machine(Path(directory), sources)
        stack.callback(machine.vendors.shutdown)
        yield machine


@pytest.fixture(scope="module")
def new_machine():
    with contextlib.ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(running_machine(*arguments))


@pytest.fixture
def fresh_machine():
    with running_machine("gpuenv-real-", "--fill") as machine:
        yield machine
