"""The mirror of PyPI: each package's whole list of files as pip saw it, and what has been asked for so far.

The lists hold the newest releases too, so a careless solve fails here as it would for a user. They also hold each
file's hash, size and upload time, so that locking needs no more of a wheel than its metadata.

    pypi/PACKAGE/files.json       the list
    pypi/PACKAGE/FILE             a wheel or source distribution
    pypi/PACKAGE/FILE.sha256      its hash, for an index that gives none
    pypi/PACKAGE/FILE.metadata    the METADATA of a wheel that has not been downloaded
    pypi/PACKAGE/FILE.size        that wheel's size, for an index that gives none
"""

from __future__ import annotations

import json
import os
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from errors import MirrorError, report
from pip_client import PipClient
from wheel_metadata import read_metadata
from workspace import digest_of, publish

Entry = dict[str, Any]

# One request fetches a wheel up to this size, which is quicker than the three or four that read a part of it.
SMALL_WHEEL = 1 << 20


class PypiMirror:
    """Without a client, the mirror serves what it holds and writes nothing."""

    def __init__(self, directory: Path, client: PipClient | None) -> None:
        self.root = directory / "pypi"
        self.client = client
        self.has_warned = False

    def page(self, package: str) -> bytes | None:
        """Returns the package's page in the JSON form of the Simple API."""
        files = self.listing(package)
        if not files:
            return None
        held = set(os.listdir(self.root / package))
        for entry in files:
            name = entry["filename"]
            entry["url"] = f"../../files/{package}/{quote(name)}"
            entry["core-metadata"] = name.endswith(".whl")
            entry.setdefault("hashes", {})
            if name in held:
                entry["hashes"].setdefault("sha256", (self.root / package / f"{name}.sha256").read_text())
                entry["size"] = (self.root / package / name).stat().st_size
        return json.dumps({"meta": {"api-version": "1.0"}, "name": package, "files": files}).encode()

    def listing(self, package: str, renew: bool = False) -> list[Entry]:
        files = self.stored_listing(package)
        if is_complete(files) and not renew:
            return files
        if self.client is None:
            if files and not self.has_warned:
                self.has_warned = True
                report(f"some lists, such as that of {package}, have no upload times; --fill renews them")
            return files
        with self.client.workspace.lock(f"pypi/{package}"):
            files = self.stored_listing(package)
            if renew or not is_complete(files):
                files = [{"hashes": {}, **entry} for entry in self.client.list_files(package)]
                if files:
                    self.client.workspace.write(self.root / package / "files.json", json.dumps(files).encode())
            return files

    def stored_listing(self, package: str) -> list[Entry]:
        try:
            return list(json.loads((self.root / package / "files.json").read_bytes()))
        except (FileNotFoundError, json.JSONDecodeError):
            # An earlier version wrote lists in place, and so may have left half of one.
            return []

    def entry(self, package: str, name: str, renew: bool = False) -> Entry | None:
        """Returns what the list says about a file that the mirror can fetch."""
        entry = next((entry for entry in self.listing(package, renew) if entry["filename"] == name), None)
        if entry and self.client is None:
            report(f"{name} has not been fetched; use --fill, or fill the mirror from the lockfile")
            return None
        return entry

    def file(self, package: str, name: str, renew: bool = False) -> Path | None:
        path = self.root / package / name
        if not path.exists() and self.entry(package, name, renew) and self.client:
            workspace = self.client.workspace
            with workspace.lock(f"pypi/{package}/{name}"), workspace.temporary_directory() as staging:
                if not path.exists():
                    self.client.download(package, name, staging)
                    keep_download(staging, path)
        return path if path.is_file() else None

    def size(self, package: str, name: str) -> int | None:
        """Returns the size of a file that has not been downloaded, if that can be known without the download."""
        path = self.root / package / name
        if path.exists() or self.client is None or not (entry := self.entry(package, name)):
            return None
        if "size" not in entry and name.endswith(".whl"):
            self.fetch_metadata(package, name)
            return None if path.exists() else int(sidecar(path, "size").read_text())
        return entry.get("size")

    def metadata(self, package: str, name: str) -> bytes | None:
        path = self.root / package / name
        if not path.exists() and not sidecar(path, "metadata").exists():
            if not (entry := self.entry(package, name)):
                return None
            if 0 < entry.get("size", 0) <= SMALL_WHEEL:
                self.file(package, name)
            else:
                self.fetch_metadata(package, name)
        if not path.exists():
            return sidecar(path, "metadata").read_bytes()
        try:
            with path.open("rb") as wheel:
                return read_metadata(wheel, package)
        except zipfile.BadZipFile as error:
            raise MirrorError(f"cannot read the metadata of {name}: {error}") from error

    def fetch_metadata(self, package: str, name: str) -> None:
        assert self.client is not None
        path, workspace = self.root / package / name, self.client.workspace
        with workspace.lock(f"pypi/{package}/{name}.metadata"), workspace.temporary_directory() as staging:
            if path.exists() or sidecar(path, "metadata").exists():
                return
            size = self.client.read_metadata(package, name, staging)
            if size is None:
                keep_download(staging, path)
            else:
                workspace.write(sidecar(path, "size"), str(size).encode())
                publish(staging / "METADATA", sidecar(path, "metadata"))


def is_complete(files: list[Entry]) -> bool:
    """The lists of an earlier version have no hashes, sizes or upload times."""
    return bool(files) and "hashes" in files[0]


def sidecar(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def keep_download(staging: Path, path: Path) -> None:
    """The file is published last, so that it is never there without its hash."""
    (staging / "sha256").write_text(digest_of(staging / "download"))
    publish(staging / "sha256", sidecar(path, "sha256"))
    publish(staging / "download", path)
