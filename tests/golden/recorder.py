"""The index that answers from the local mirror, and remembers what gpuenv asked for."""

from __future__ import annotations

import json
import urllib.error
import urllib.request
from collections.abc import Iterable
from urllib.parse import urljoin

import yaml  # type: ignore[import-untyped]

from . import trimming
from .index import Json, Redirect, UnrecordedError
from .recording import Recording


def fetch(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url) as response:
            return bytes(response.read())
    except urllib.error.HTTPError as error:
        raise UnrecordedError(url) from error


def locked_conda_names(lockfiles: Iterable[str]) -> set[str]:
    targets = (target for text in lockfiles for target in yaml.safe_load(text)["targets"])
    return {package["name"] for target in targets for package in target["packages"] if package["kind"] == "conda"}


class Recorder:
    def __init__(self, conda_url: str, pypi_url: str) -> None:
        self.conda_url = conda_url
        self.pypi_url = pypi_url
        self.subdirs: set[str] = set()
        self.conda_names: set[str] = set()
        self.pages: dict[str, dict[str, Json]] = {}
        self.wheels: dict[str, str] = {}
        self.downloads: set[str] = set()
        # The mirror may learn a hash only when a file is first asked for. gpuenv then downloads more than it has to.
        self.lacked_a_hash = False

    def repodata(self, subdir: str) -> Redirect:
        self.subdirs.add(subdir)
        return Redirect(f"{self.conda_url}/{subdir}/repodata.json.zst")

    def note_conda_name(self, name: str) -> None:
        self.conda_names.add(name)

    def conda_package(self, subdir: str, name: str) -> Redirect:
        self.downloads.add(f"conda-forge/{subdir}/{name}")
        return Redirect(f"{self.conda_url}/{subdir}/{name}")

    def page(self, project: str) -> list[Json]:
        if project not in self.pages:
            try:
                files = json.loads(fetch(f"{self.pypi_url}/{project}/"))["files"]
            except UnrecordedError:
                files = []
            self.pages[project] = {file["filename"]: file for file in files}
        return [{**file, "core-metadata": True} for file in self.pages[project].values()]

    def url_of(self, project: str, name: str) -> str:
        return urljoin(f"{self.pypi_url}/{project}/", str(self.pages[project][name]["url"]))

    def metadata(self, project: str, wheel: str) -> str:
        path = f"{project}/{wheel}"
        if path not in self.wheels:
            self.wheels[path] = trimming.dependency_fields(fetch(self.url_of(project, wheel) + ".metadata"))
        return self.wheels[path]

    def distribution(self, project: str, name: str) -> Redirect:
        self.downloads.add(f"pypi/{project}/{name}")
        self.lacked_a_hash |= "sha256" not in self.pages[project][name]["hashes"]
        return Redirect(self.url_of(project, name))

    def restore_hashes(self, text: str) -> str:
        return text

    def recording(self, lockfiles: Iterable[str]) -> Recording:
        repodata = {subdir: json.loads(fetch(f"{self.conda_url}/{subdir}/repodata.json")) for subdir in self.subdirs}
        used = self.wheels.keys() | {path.removeprefix("pypi/") for path in self.downloads if path.startswith("pypi/")}
        for path in used:
            self.add_size(*path.split("/"))
        pages = {project: trimming.trim_page(project, files.values(), used) for project, files in self.pages.items()}
        downloads = {path: self.build_files(path) for path in self.downloads}
        records = trimming.trim_repodata(repodata, self.conda_names | locked_conda_names(lockfiles))
        return Recording(records, sorted(self.conda_names), pages, self.wheels, downloads)

    def add_size(self, project: str, name: str) -> None:
        """Not every index lists sizes."""
        if "size" not in self.pages[project][name]:
            with urllib.request.urlopen(urllib.request.Request(self.url_of(project, name), method="HEAD")) as response:
                self.pages[project][name]["size"] = int(response.headers["Content-Length"])

    def build_files(self, path: str) -> dict[str, str]:
        _, project, name = path.split("/")
        return trimming.build_files(fetch(self.url_of(project, name))) if name.endswith(".tar.gz") else {}
