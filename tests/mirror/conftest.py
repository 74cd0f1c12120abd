"""These tests run the real mirror with the real pip and micromamba, whose only sources are on loopback."""

import contextlib
import http.client
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from upstream import Upstream

MIRROR = Path(__file__).resolve().parents[2] / "scripts/mirror"


class Response(NamedTuple):
    status: int
    body: bytes
    headers: http.client.HTTPMessage


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        self.port = int(re.search(r":(\d+)/simple", process.stdout.readline())[1])

    def get(self, path, method="GET", **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return Response(response.status, response.read(), response.headers)

    def page(self, package):
        """Returns the page's entries by file name."""
        response = self.get(f"/simple/{package}/")
        assert response.status == 200, response.body
        return {file["filename"]: file for file in json.loads(response.body)["files"]}

    def stderr(self):
        return self.log.read_text()


class Mirror:
    """One mirror directory, and the processes that use it."""

    def __init__(self, home, upstream, stack):
        self.home = home
        self.directory = home / "mirror"
        self.stack = stack
        self.python = sys.executable
        self.servers = 0
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{upstream.url}/simple",
            "PIP_RETRIES": "0",
            "MAMBA_NO_RC": "true",
            "MAMBA_CHANNEL_ALIAS": upstream.url,
            "MAMBA_REMOTE_MAX_RETRIES": "0",
        }

    def command(self, *arguments):
        return [self.python, MIRROR, "--directory", self.directory, *arguments]

    def run(self, *arguments):
        return subprocess.run(self.command(*arguments), env=self.env, capture_output=True, text=True, check=False)

    def serve(self, fill=True):
        self.servers += 1
        log = self.home / f"stderr-{self.servers}"
        with log.open("w") as stderr:
            command = self.command("serve", *["--fill"] * fill)
            process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=stderr, text=True)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return Server(process, log)

    def temporary_files(self):
        return [path for path in (self.directory / "tmp").rglob("*") if path.is_file()]


@pytest.fixture(scope="session")
def pip_version():
    pinned = re.search(r'PIP_VERSION = "(.*)"', (MIRROR / "pip_client.py").read_text())[1]
    assert importlib.metadata.version("pip") == pinned, f"scripts/requirements.txt must have pip=={pinned}"
    return pinned


@pytest.fixture
def upstream():
    with Upstream() as server:
        yield server
        for pause in server.pauses.values():
            pause.released.set()
        server.shutdown()


@pytest.fixture
def mirror(tmp_path, upstream, pip_version):
    with contextlib.ExitStack() as stack:
        yield Mirror(tmp_path, upstream, stack)


@pytest.fixture
def micromamba():
    if not shutil.which("micromamba"):
        pytest.skip("micromamba is not on PATH")
