"""The mirror of PyPI: each project's whole list of files as pip saw it, and the files asked for so far.

The lists hold the newest releases too, so a careless solve fails here as it would for a user.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote, unquote

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
# How pip logs each link of a page, whether or not it could use it.
LINK = re.compile(r"https?://\S+/([^/\s#]+)\S* \(from http\S+\)(?: \(requires-python:([^)]*)\))?")


class PypiSide:
    def __init__(self, folder: Path, filling: bool) -> None:
        self.root = folder / "pypi"
        self.filling = filling
        self.turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def page(self, project: str) -> bytes | None:
        """The project's page in the JSON form of the Simple API. Only files at hand have a hash."""
        files = []
        for entry in self.listing(project):
            name = str(entry["filename"])
            held = self.root / project / name
            entry["url"] = f"../../files/{project}/{quote(name)}"
            entry["core-metadata"] = name.endswith(".whl")
            entry["hashes"] = {}
            if held.exists():
                entry["hashes"] = {"sha256": held.with_name(name + ".sha256").read_text()}
                entry["size"] = held.stat().st_size
            files.append(entry)
        page = {"meta": {"api-version": "1.0"}, "name": project, "files": files}
        return json.dumps(page).encode() if files else None

    def listing(self, project: str) -> list[dict[str, object]]:
        path = self.root / project / "files.json"
        with self.turns[project]:
            if self.filling and not path.exists():
                files = {}
                for line in pip("index", "versions", "-vv", "--pre", project).splitlines():
                    if link := LINK.search(line):
                        name = unquote(link[1])
                        files[name] = {"filename": name, "requires-python": link[2], "yanked": "yanked for" in line}
                if files:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(json.dumps(list(files.values())))
            return list(json.loads(path.read_text())) if path.exists() else []

    def file(self, project: str, name: str) -> Path | None:
        path = self.root / project / name
        if self.filling and not path.exists() and any(entry["filename"] == name for entry in self.listing(project)):
            with self.turns[project]:
                if not path.exists():
                    self.download(project, name)
        return path if path.is_file() else None

    def metadata(self, project: str, wheel: str) -> bytes | None:
        path = self.file(project, wheel)
        if path is None:
            return None
        with zipfile.ZipFile(path) as archive:
            return archive.read(next(n for n in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", n)))

    def download(self, project: str, name: str) -> None:
        with tempfile.TemporaryDirectory(dir=self.root) as folder:
            path = Path(folder) / name
            output = pip_download(project, path)
            if not path.exists():
                raise RuntimeError(f"pip did not fetch {name}:\n{output}")
            digest = hashlib.sha256()
            with path.open("rb") as file:
                while chunk := file.read(1 << 20):
                    digest.update(chunk)
            (self.root / project / f"{name}.sha256").write_text(digest.hexdigest())
            path.rename(self.root / project / name)


def pip_download(project: str, path: Path) -> str:
    """pip prepares a source distribution, and drops it if that fails, as when setup.py imports torch. So the
    file gets a second name while pip has it."""
    spare, log = path.with_name("spare"), path.with_name("log")
    command = [*PIP, "download", "--no-deps", "--ignore-requires-python", "-d", str(path.parent)]
    command += selection(project, path.name)
    with log.open("w") as output:
        env = {**os.environ, "TMPDIR": str(path.parent)}
        with subprocess.Popen(command, env=env, stdout=output, stderr=subprocess.STDOUT) as process:
            while process.poll() is None:
                for file in path.parent.glob(f"pip-unpack-*/{path.name}"):
                    with contextlib.suppress(OSError):
                        os.link(file, spare)
                time.sleep(0.05)
    text = log.read_text()
    if not path.exists() and spare.exists() and re.search("(Getting requirements|Preparing metadata).*started", text):
        spare.rename(path)
    return text


def selection(project: str, name: str) -> list[str]:
    """The arguments with which pip, given a name and version, picks this file."""
    if not name.endswith(".whl"):
        version = re.sub(r"\.(tar\.\w+|zip|tgz)$", "", name[len(project) + 1 :])
        return ["--no-binary", project, f"{project}=={version}"]
    parts = name.removesuffix(".whl").split("-")
    python, abi, platform = (tags.split(".")[-1] for tags in parts[-3:])
    arguments = ["--only-binary", ":all:", "--implementation", python[:2], "--python-version", python[2:]]
    return [*arguments, "--abi", abi, "--platform", platform, f"{project}=={parts[1]}"]


def pip(*arguments: str) -> str:
    command = [*PIP, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout
