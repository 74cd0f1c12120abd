"""The index that answers from a recording.

Locking a source distribution downloads it, a Python and the build requirements. Those are too large to commit, so each
recorded download is served as a mock archive. gpuenv checks hashes, so the index lists the mock's SHA-256 and size, and
restore_hashes() puts the real ones back into the lockfile.
"""

from __future__ import annotations

import copy
import hashlib
import json
import re
from collections.abc import Mapping
from typing import TypeVar

import zstandard

from . import mock_archives
from .index import Json, UnrecordedError
from .recording import Recording

T = TypeVar("T")
HASH_AND_SIZE = re.compile(r'"?(?P<hash>[0-9a-f]{64})"?(?P<between>,?\s+"?size"?: )\d+')


def recorded(answers: Mapping[str, T], key: str) -> T:
    if key not in answers:
        raise UnrecordedError(key)
    return answers[key]


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = copy.deepcopy(recording)
        self.mocks: dict[str, bytes] = {}
        self.real: dict[str, tuple[str, int]] = {}
        for path, members in recording.downloads.items():
            self.add_mock(path, members)
        self.compressed = {subdir: compress_repodata(records) for subdir, records in self.recording.repodata.items()}

    def add_mock(self, path: str, members: dict[str, str]) -> None:
        source, directory, name = path.split("/")
        if source == "conda-forge":
            entry = hashes = self.recording.repodata[directory][name]
            data = mock_archives.conda_package(name, entry)
        else:
            entry = next(file for file in self.recording.pages[directory] if file["filename"] == name)
            hashes = entry["hashes"]
            if name.endswith(".whl"):
                data = mock_archives.wheel(name, self.recording.metadata[f"{directory}/{name}"])
            else:
                data = mock_archives.sdist(name, members)
        digest = hashlib.sha256(data).hexdigest()
        self.mocks[path] = data
        self.real[digest] = hashes["sha256"], entry["size"]
        hashes["sha256"], entry["size"] = digest, len(data)

    def repodata(self, subdir: str) -> bytes:
        return recorded(self.compressed, subdir)

    def note_conda_name(self, name: str) -> None:
        if name not in self.recording.conda_names:
            raise UnrecordedError(name)

    def conda_package(self, subdir: str, name: str) -> bytes:
        return recorded(self.mocks, f"conda-forge/{subdir}/{name}")

    def page(self, project: str) -> list[Json]:
        return [{**file, "core-metadata": True} for file in recorded(self.recording.pages, project)]

    def metadata(self, project: str, wheel: str) -> str:
        return recorded(self.recording.metadata, f"{project}/{wheel}")

    def distribution(self, project: str, name: str) -> bytes:
        return recorded(self.mocks, f"pypi/{project}/{name}")

    def restore_hashes(self, text: str) -> str:
        def restore(found: re.Match[str]) -> str:
            if found["hash"] not in self.real:
                return found[0]
            digest, size = self.real[found["hash"]]
            # JSON quotes every hash. A lockfile quotes one that YAML could take for a binary number.
            quote = '"' if '"size"' in found["between"] or digest.startswith("0b") else ""
            return f"{quote}{digest}{quote}{found['between']}{size}"

        return HASH_AND_SIZE.sub(restore, text)


def compress_repodata(records: dict[str, Json]) -> bytes:
    sections: dict[str, Json] = {"packages": {}, "packages.conda": {}}
    for name, record in records.items():
        sections["packages.conda" if name.endswith(".conda") else "packages"][name] = record
    return zstandard.compress(json.dumps(sections).encode(), 1)
