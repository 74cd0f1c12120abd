import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
MIRROR = [sys.executable, REPOSITORY / "scripts/mirror"]


class Machine:
    """An empty home, a copy of examples/, and a mirror at an address of its own."""

    def __init__(self, folder, sources):
        self.folder = folder
        self.sources = sources
        shutil.copytree(REPOSITORY / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.lock"))
        path = f"{os.environ.get('GPUENV_BUILD', REPOSITORY / 'build')}:/usr/bin:/bin"
        self.env = {"PATH": path, "HOME": str(folder), "GPUENV_HOME": str(folder / "home"), **sources}

    def shell(self, script, shell="bash", status=0):
        """Returns both streams."""
        result = subprocess.run(
            [shell, "-euc", script],
            cwd=self.folder,
            env=self.env,
            input="",
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def fill_mirror(self, lock):
        subprocess.run([*MIRROR, "fill", self.folder / lock], check=True)


@pytest.fixture(scope="module")
def new_machine():
    """Machines hold gigabytes, so they go when the module's tests end, passed or not."""
    with contextlib.ExitStack() as stack:

        def make(name, *mirror_options):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=name))
            mirror = stack.enter_context(subprocess.Popen([*MIRROR, "serve", *mirror_options], stdout=subprocess.PIPE))
            stack.callback(mirror.terminate)
            sources = dict(word.split("=") for word in mirror.stdout.readline().decode().split()[1:])
            assert len(sources) == 2
            return Machine(Path(folder), sources)

        yield make
