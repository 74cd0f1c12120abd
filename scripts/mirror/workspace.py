"""File locks and temporary directories, with which threads and processes share one mirror directory.

Whatever the mirror serves is made in a temporary directory and published by a rename. The kernel releases the file
locks of a process that is killed, and the next process removes its temporary files.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path


class Workspace:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        (directory / "locks").mkdir(parents=True, exist_ok=True)
        (directory / "tmp").mkdir(exist_ok=True)
        with self.lock("tmp"):
            self.remove_stale_files()
            self.own = Path(tempfile.mkdtemp(dir=directory / "tmp"))
            self.in_use = os.open(self.own, os.O_RDONLY)
            fcntl.flock(self.in_use, fcntl.LOCK_EX)

    def close(self) -> None:
        with self.lock("tmp"):
            shutil.rmtree(self.own, ignore_errors=True)
            os.close(self.in_use)

    def remove_stale_files(self) -> None:
        for path in (self.directory / "tmp").iterdir():
            descriptor = os.open(path, os.O_RDONLY)
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(path, ignore_errors=True)
            os.close(descriptor)

    @contextlib.contextmanager
    def lock(self, key: str) -> Iterator[None]:
        """Excludes every other thread and process that gives the same key."""
        with (self.directory / "locks" / hashlib.sha256(key.encode()).hexdigest()[:32]).open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextlib.contextmanager
    def temporary_directory(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.own, ignore_cleanup_errors=True) as name:
            yield Path(name)

    def write(self, destination: Path, content: bytes) -> None:
        with self.temporary_directory() as staging:
            (staging / "content").write_bytes(content)
            publish(staging / "content", destination)


def publish(staged: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(destination)


def digest_of(path: Path, algorithm: str = "sha256") -> str:
    digest = hashlib.new(algorithm)
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
