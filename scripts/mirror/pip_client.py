"""The mirror's way to PyPI: a pinned pip, which the mirror installs for itself when it first needs it."""

from __future__ import annotations

import contextlib
import importlib.metadata
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from errors import MirrorError, last_words
from workspace import Workspace, publish

# pip_commands.py depends on this version's internals. The tests get the same version from scripts/requirements.txt.
PIP_VERSION = "26.3.1"


class PipClient:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Downloads have their own limit, so that long ones do not hold up a solver.
        self.downloads = threading.Semaphore(6)
        self.queries = threading.Semaphore(8)
        self.worker_lock = threading.Lock()
        self.worker: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self.closed = False

    def close(self) -> None:
        self.closed = True
        if self.worker:
            process, channel = self.worker
            channel.close()
            process.wait()

    def list_files(self, package: str) -> list[dict[str, Any]]:
        with self.queries, self.workspace.temporary_directory() as directory:
            return list(self.run(f"list the files of {package}", directory, "list_files", package))

    def download(self, package: str, name: str, directory: Path) -> None:
        """Leaves the file as `download` in the directory."""
        with self.downloads:
            self.run(f"download {name}", directory, "download", package, name)

    def read_metadata(self, package: str, name: str, directory: Path) -> int | None:
        """Leaves `METADATA` in the directory and returns the wheel's size, or else leaves the wheel as `download`."""
        with self.queries:
            size: int | None = self.run(f"read the metadata of {name}", directory, "metadata", package, name).get(
                "size"
            )
            return size

    def run(self, purpose: str, directory: Path, *command: str) -> Any:
        reader, writer = os.pipe()
        with open(reader, errors="replace") as pipe:
            try:
                with self.worker_lock:
                    socket.send_fds(self.channel(), [json.dumps([str(directory), *command]).encode()], [writer])
            finally:
                os.close(writer)
            output = pipe.read()
        if not (directory / "result.json").exists():
            raise MirrorError(f"pip could not {purpose}: {last_words(output)}")
        return json.loads((directory / "result.json").read_text())

    def channel(self) -> socket.socket:
        """Returns the socket to the worker, and starts a worker if none is running."""
        if self.worker is None or self.worker[0].poll() is not None:
            environment = {**os.environ, **self.pinned_pip()}
            if self.closed:
                raise MirrorError("the mirror is shutting down")
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            command = [sys.executable, str(Path(__file__).with_name("pip_worker.py"))]
            with theirs:
                self.worker = (
                    subprocess.Popen(
                        command,
                        stdin=theirs.fileno(),
                        stdout=subprocess.DEVNULL,
                        env=environment,
                        start_new_session=True,
                    ),
                    ours,
                )
        return self.worker[1]

    def pinned_pip(self) -> dict[str, str]:
        """Returns the variables with which this Python imports the pinned pip."""
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            if importlib.metadata.version("pip") == PIP_VERSION:
                return {}
        target = self.workspace.directory / f"pip-{PIP_VERSION}"
        with self.workspace.lock("pip"):
            if not target.exists():
                self.install(target)
        return {"PYTHONPATH": str(target)}

    def install(self, target: Path) -> None:
        # Unlike a virtual environment, a target directory can be renamed into place and needs no python3-venv.
        with self.workspace.temporary_directory() as staging:
            command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"]
            command += ["--only-binary=:all:", f"--target={staging / 'pip'}", f"pip=={PIP_VERSION}"]
            environment = {**os.environ, "TMPDIR": str(staging)}
            result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                raise MirrorError(f"pip could not install pip {PIP_VERSION}: {last_words(result.stderr)}")
            publish(staging / "pip", target)
