"""The mirror of conda-forge: the whole repodata that micromamba cached, and the files asked for so far."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path

PLATFORMS = ("linux-64", "linux-aarch64", "win-64")


class CondaSide:
    def __init__(self, folder: Path, filling: bool) -> None:
        self.root = folder / "conda-forge"
        self.client_root = folder / "micromamba"
        self.filling = filling
        self.client_turn = threading.Lock()
        self.wanted: set[tuple[str, str]] = set()

    def file(self, subdir: str, name: str) -> Path | None:
        path = self.root / subdir / name
        if self.filling and not path.exists() and subdir in (*PLATFORMS, "noarch"):
            if name in ("repodata.json", "repodata.json.zst"):
                self.fetch_repodata(subdir)
            elif name.endswith((".conda", ".tar.bz2")):
                self.fetch([(subdir, name)])
        return path if path.is_file() else None

    def fetch_repodata(self, subdir: str) -> None:
        with self.client_turn:
            if (self.root / subdir / "repodata.json").exists():
                return
            self.micromamba(subdir, "--dry-run", "tzdata")
            for state in (self.client_root / "pkgs" / "cache").glob("*.state.json"):
                if f"/{subdir}/repodata.json" not in json.loads(state.read_text())["url"]:
                    continue
                staged = self.root / subdir / "incoming"
                staged.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(str(state).replace(".state.json", ".json"), staged)
                subprocess.run(["zstd", "-qf", staged, "-o", staged.with_name("repodata.json.zst")], check=True)
                staged.rename(staged.with_name("repodata.json"))

    def fetch(self, files: Iterable[tuple[str, str]]) -> None:
        """Whoever has the client's turn fetches for all who wait."""
        self.wanted.update(files)
        with self.client_turn:
            batch = {(subdir, name) for subdir, name in set(self.wanted) if not (self.root / subdir / name).exists()}
            self.wanted -= batch
            for subdir in sorted({subdir for subdir, _ in batch}):
                self.download(subdir, sorted(name for other, name in batch if other == subdir))

    def download(self, subdir: str, names: list[str]) -> None:
        specs = ["=".join(re.sub(r"\.(conda|tar\.bz2)$", "", name).rsplit("-", 2)) for name in names]
        self.micromamba(subdir, "--download-only", "--no-deps", *specs)
        packages = self.client_root / "pkgs"
        (self.root / subdir).mkdir(parents=True, exist_ok=True)
        for name in names:
            # Where micromamba keeps a file depends on its version.
            for found in [*packages.glob(name), *packages.glob(f"*/*/*/{subdir}/{name}")]:
                found.rename(self.root / subdir / name)
        for unpacked in packages.iterdir():
            if unpacked.is_dir() and unpacked.name != "cache":
                shutil.rmtree(unpacked)

    def micromamba(self, subdir: str, *arguments: str) -> None:
        command = ["micromamba", "create", "--yes", "--quiet", "--name", "mirror", "--repodata-ttl", "3600"]
        command += ["--override-channels", "--channel", "conda-forge"]
        command += ["--platform", subdir] if subdir != "noarch" else []
        environment = {
            **os.environ,
            "MAMBA_ROOT_PREFIX": str(self.client_root),
            "CONDA_PKGS_DIRS": str(self.client_root / "pkgs"),
            "MAMBA_USE_SHARDED_REPODATA": "false",
        }
        result = subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RuntimeError(f"micromamba {' '.join(arguments)} failed:\n{result.stderr}")
