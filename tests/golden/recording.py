"""The recorded package data, and its files under recording/."""

from __future__ import annotations

import json
import lzma
from dataclasses import dataclass, fields

from .case import GOLDEN
from .index import Json

DIRECTORY = GOLDEN / "recording"


@dataclass
class Recording:
    """Each field is one file. A path is "SUBDIR/FILE" for conda-forge, and "PROJECT/FILE" for PyPI."""

    repodata: dict[str, dict[str, Json]]  # the records of each subdir, by file name
    conda_names: list[str]  # the names under `conda` in the manifests, whether or not they exist
    pages: dict[str, list[Json]]  # the files of each project
    metadata: dict[str, str]  # the dependency fields of each wheel that gpuenv read, by path
    downloads: dict[str, dict[str, str]]  # by source and path, what gpuenv downloaded, with an sdist's build files

    @staticmethod
    def load() -> Recording:
        files = (DIRECTORY / f"{field.name}.json.xz" for field in fields(Recording))
        return Recording(*(json.loads(lzma.decompress(file.read_bytes())) for file in files))

    def texts(self) -> dict[str, str]:
        return {name: json.dumps(value, sort_keys=True, separators=(",", ":")) for name, value in vars(self).items()}

    def save(self) -> None:
        """A file whose content is unchanged is left alone, since another liblzma may compress it to other bytes."""
        DIRECTORY.mkdir(exist_ok=True)
        for name, text in self.texts().items():
            file = DIRECTORY / f"{name}.json.xz"
            if not file.exists() or lzma.decompress(file.read_bytes()) != text.encode():
                file.write_bytes(lzma.compress(text.encode(), preset=7 | lzma.PRESET_EXTREME))
