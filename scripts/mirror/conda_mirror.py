"""The mirror of conda-forge: the whole repodata that micromamba fetched, and the files asked for so far."""

from __future__ import annotations

import json
import mmap
import re
import subprocess
from pathlib import Path

from errors import MirrorError, last_words, report
from micromamba_client import MicromambaClient, Record
from workspace import publish

SUBDIRS = ("linux-64", "linux-aarch64", "win-64", "noarch")


class CondaMirror:
    """Without a client, the mirror serves what it holds and writes nothing."""

    def __init__(self, directory: Path, client: MicromambaClient | None) -> None:
        self.root = directory / "conda-forge"
        self.client = client
        self.renewed: set[str] = set()

    def file(self, subdir: str, name: str, renew: bool = False) -> Path | None:
        path = self.root / subdir / name
        if subdir in SUBDIRS and name in ("repodata.json", "repodata.json.zst"):
            self.fetch_repodata(subdir)
        elif subdir in SUBDIRS and name.endswith((".conda", ".tar.bz2")) and not path.exists():
            self.fetch_repodata(subdir, renew)
            if record := find_record(self.root / subdir / "repodata.json", name):
                self.download(subdir, name, record)
        return path if path.is_file() else None

    def has_repodata(self, subdir: str) -> bool:
        return all((self.root / subdir / name).exists() for name in ("repodata.json", "repodata.json.zst"))

    def fetch_repodata(self, subdir: str, renew: bool = False) -> None:
        if self.client is None or (self.has_repodata(subdir) and not renew):
            return
        # All subdirs share one file lock, because micromamba fetches noarch together with each platform.
        with self.client.workspace.lock("repodata"), self.client.workspace.temporary_directory() as root:
            if self.has_repodata(subdir) and (not renew or subdir in self.renewed):
                return
            for each, path in self.client.fetch_repodata(platform_for(subdir), root).items():
                if each == subdir or not self.has_repodata(each):
                    self.publish_repodata(each, path)
                    self.renewed.add(each)

    def publish_repodata(self, subdir: str, path: Path) -> None:
        compressed = path.with_suffix(".zst")
        result = subprocess.run(["zstd", "-q", path, "-o", compressed], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise MirrorError(f"zstd could not compress the repodata of {subdir}: {last_words(result.stderr)}")
        # The compressed file is absent in between, so that a kill cannot leave a pair that differs.
        (self.root / subdir / "repodata.json.zst").unlink(missing_ok=True)
        publish(path, self.root / subdir / "repodata.json")
        publish(compressed, self.root / subdir / "repodata.json.zst")

    def download(self, subdir: str, name: str, record: Record) -> None:
        if self.client is None:
            report(f"{name} has not been fetched; use --fill, or fill the mirror from the lockfile")
            return
        path, workspace = self.root / subdir / name, self.client.workspace
        with workspace.lock(f"conda-forge/{subdir}/{name}"), workspace.temporary_directory() as root:
            if not path.exists():
                publish(self.client.download(platform_for(subdir), subdir, name, record, root), path)


def platform_for(subdir: str) -> str:
    return "linux-64" if subdir == "noarch" else subdir


def find_record(repodata: Path, name: str) -> Record | None:
    """Searches the text, because parsing a platform's whole repodata takes seconds and gigabytes."""
    if not repodata.exists():
        return None
    with repodata.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        key = re.search(re.escape(json.dumps(name).encode()) + rb"\s*:\s*(?=\{)", text)
        if key is None:
            return None
        window = text[key.end() : key.end() + (1 << 20)].decode(errors="replace")
    return dict(json.JSONDecoder().raw_decode(window)[0])
