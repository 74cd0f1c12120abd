"""The interface between the server and the package data, which comes from the recording or from the mirror."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


class UnrecordedError(Exception):
    """The index has no answer to a request. That differs from knowing that a package does not exist."""


@dataclass(frozen=True)
class Redirect:
    url: str


class Index(Protocol):
    def repodata(self, subdir: str) -> bytes | Redirect:
        """Returns a subdir's repodata.json.zst."""

    def note_conda_name(self, name: str) -> None:
        """Announces a name under a manifest's `conda`. gpuenv looks it up in the repodata, so no request shows it."""

    def conda_package(self, subdir: str, name: str) -> bytes | Redirect:
        """Returns a conda archive."""

    def page(self, project: str) -> list[Json]:
        """Returns a project's files as the Simple API lists them, without URLs. A missing project has none."""

    def metadata(self, project: str, wheel: str) -> str:
        """Returns the dependency fields of a wheel's METADATA."""

    def distribution(self, project: str, name: str) -> bytes | Redirect:
        """Returns a wheel or a source distribution."""

    def restore_hashes(self, text: str) -> str:
        """Replaces the SHA-256 and size of each mock archive in gpuenv's output with those of the real file."""
