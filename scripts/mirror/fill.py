"""Fetches every file of PyPI and conda-forge that some lockfiles name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from conda_mirror import CondaMirror
from errors import MirrorError, report
from pypi_mirror import PypiMirror


class LockedFile(NamedTuple):
    source: str
    directory: str  # This is a subdir of conda-forge, or a package of PyPI.
    name: str


def locked_files(lockfile: Path) -> Iterable[LockedFile]:
    """The mirror runs without PyYAML, so it relies on the layout in which gpuenv writes lockfiles."""
    for entry in re.split(r"\n *- name: ", lockfile.read_text()):
        fields = dict(re.findall(r'^ *([a-z]+): "?([^"\n]*)', "name: " + entry, re.MULTILINE))
        if fields.get("source") == "conda-forge" and "file" in fields:
            yield LockedFile("conda-forge", fields["subdir"], fields["file"])
        elif fields.get("source") == "pypi" and "file" in fields:
            yield LockedFile("pypi", fields["name"], fields["file"])


def fill(lockfiles: list[Path], conda: CondaMirror, pypi: PypiMirror) -> bool:
    """Returns whether every file is there. A file that fails is reported, and does not stop the others."""

    def fetch(file: LockedFile) -> bool:
        mirror = pypi if file.source == "pypi" else conda
        try:
            # The lockfile may be newer than the mirror's list.
            if mirror.file(file.directory, file.name) or mirror.file(file.directory, file.name, renew=True):
                return True
            report(f"{file.source} does not list {file.name}")
        except (MirrorError, OSError) as error:
            report(error)
        return False

    files = sorted({file for lockfile in lockfiles for file in locked_files(lockfile)})
    pool = ThreadPoolExecutor(12)
    try:
        failures = list(pool.map(fetch, files)).count(False)
    finally:
        # After an interrupt, the running downloads end when the caller closes the clients.
        pool.shutdown(wait=False, cancel_futures=True)
    if failures:
        report(f"{failures} of {len(files)} files could not be fetched")
    return failures == 0
