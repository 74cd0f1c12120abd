"""The mirror's way to conda-forge: micromamba, with a fresh root prefix for each command.

micromamba solves even under --no-deps, so it refuses a package whose dependencies this machine cannot meet, such as
one for Windows or for a GPU. Each download therefore starts from a repodata cache that lists the wanted file alone,
without its dependencies. That also saves loading the channel's repodata, which makes one command per file affordable.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from errors import MirrorError, last_words
from workspace import Workspace, digest_of

Record = dict[str, Any]

RECORD_KEYS = ("name", "version", "build", "build_number", "subdir", "size", "sha256", "md5")
ADVICE = re.compile("Security Warning|If you |mamba clean|mamba/issues")
TEN_YEARS = 10 * 365 * 24 * 3600


class MicromambaClient:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.downloads = threading.Semaphore(6)
        self.processes_lock = threading.Lock()
        self.processes: set[subprocess.Popen[bytes]] = set()
        self.closed = False

    def close(self) -> None:
        with self.processes_lock:
            self.closed = True
            for process in self.processes:
                stop(process)

    def fetch_repodata(self, platform: str, root: Path) -> dict[str, Path]:
        """Returns the repodata of the platform and of noarch, by subdir. The files lie under the root."""
        with self.start(platform, root, "--dry-run", "tzdata") as process:
            process.wait()
        # The exit status is that of the solve, which does not matter here.
        found, caches = {}, {}
        for state_file in (root / "pkgs/cache").glob("*.state.json"):
            state = json.loads(state_file.read_text())
            path = state_file.with_name(state_file.name.replace(".state", ""))
            if path.exists() and path.stat().st_size == state["size"]:
                subdir = state["url"].split("/")[-2]
                found[subdir] = path
                caches[subdir] = {"name": path.stem, "mtime_ns": path.stat().st_mtime_ns, "state": state}
        if found.keys() != {platform, "noarch"}:
            raise MirrorError(f"micromamba could not fetch the repodata of {platform}: {reason(root)}")
        self.workspace.write(self.cache_description(platform), json.dumps(caches).encode())
        return found

    def cache_description(self, platform: str) -> Path:
        """This file says how micromamba names and validates its caches of the platform and of noarch."""
        return self.workspace.directory / "micromamba" / f"{platform}.json"

    def download(self, platform: str, subdir: str, name: str, record: Record, root: Path) -> Path:
        """Returns the file, which lies under the root and has the record's hash."""
        self.write_cache(platform, subdir, name, record, root)
        # micromamba adds pip to a request for a bare "python", but not to one that names the channel.
        spec = f"conda-forge::{record['name']}={record['version']}={record['build']}"
        with self.downloads, self.start(platform, root, "--download-only", "--no-deps", spec) as process:
            # micromamba goes on to extract the file, which takes far longer than the download, so it is ended early.
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                has_ended = process.poll() is not None
                if path := find_download(root, name, record, has_ended):
                    return path
                if has_ended:
                    raise MirrorError(f"micromamba could not download {name}: {reason(root)}")

    def write_cache(self, platform: str, subdir: str, name: str, record: Record, root: Path) -> None:
        with self.workspace.lock(f"micromamba/{platform}"):
            if not self.cache_description(platform).exists():
                with self.workspace.temporary_directory() as other_root:
                    self.fetch_repodata(platform, other_root)
        (root / "pkgs/cache").mkdir(parents=True)
        for each, cache in json.loads(self.cache_description(platform).read_text()).items():
            repodata: dict[str, Any] = {"info": {"subdir": each}, "packages": {}, "packages.conda": {}}
            if each == subdir:
                section = "packages.conda" if name.endswith(".conda") else "packages"
                repodata[section][name] = {key: record[key] for key in RECORD_KEYS if key in record}
            path = root / "pkgs/cache" / f"{cache['name']}.json"
            size = path.write_bytes(json.dumps(repodata).encode())
            os.utime(path, ns=(cache["mtime_ns"], cache["mtime_ns"]))
            path.with_suffix(".state.json").write_text(json.dumps({**cache["state"], "size": size}))

    @contextlib.contextmanager
    def start(self, platform: str, root: Path, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        # micromamba adds each prefix to ~/.conda/environments.txt, unless its path contains "skeleton_".
        command = ["micromamba", "create", "--yes", "--no-pin", "--prefix", str(root / "skeleton_prefix")]
        command += ["--override-channels", "--channel", "conda-forge", "--platform", platform]
        command += ["--repodata-ttl", str(TEN_YEARS), *arguments]
        environment = {
            **os.environ,
            "CONDA_PKGS_DIRS": str(root / "pkgs"),
            "MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false",
            "MAMBA_ROOT_PREFIX": str(root),
            "MAMBA_USE_SHARDED_REPODATA": "false",
            "TMPDIR": str(root),
        }
        with self.processes_lock, (root / "log").open("w") as log:
            if self.closed:
                raise MirrorError("the mirror is shutting down")
            try:
                process = subprocess.Popen(
                    command,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                raise MirrorError(f"cannot run micromamba: {error.strerror}") from error
            self.processes.add(process)
        try:
            yield process
        finally:
            with self.processes_lock:
                stop(process)
                self.processes.remove(process)


def stop(process: subprocess.Popen[bytes]) -> None:
    """Ends the whole process group, because micromamba extracts packages in child processes."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def reason(root: Path) -> str:
    """Leaves out micromamba's standing advice to clean a cache and to report a bug."""
    lines = (root / "log").read_text(errors="replace").splitlines()
    return last_words("\n".join(line for line in lines if not ADVICE.search(line)))


def find_download(root: Path, name: str, record: Record, has_ended: bool) -> Path | None:
    """Returns the file once it is complete. Where micromamba keeps it depends on micromamba's version."""
    algorithm = "sha256" if "sha256" in record else "md5"
    for directory, _, names in os.walk(root / "pkgs"):
        if name in names:
            path = Path(directory, name)
            # micromamba removes a file that fails its own check.
            with contextlib.suppress(FileNotFoundError):
                is_whole = has_ended or path.stat().st_size == record.get("size")
                return path if is_whole and digest_of(path, algorithm) == record.get(algorithm) else None
    return None
