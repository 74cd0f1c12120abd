"""Makes tiny mocks of packages. Plain tar and zip files come out the same on every machine."""

from __future__ import annotations

import bz2
import gzip
import io
import json
import shlex
import sys
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import zstandard

from .index import Json


def make_tar(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(text.encode()), 0o755 if text.startswith("#!") else 0o644
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def make_zip(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return buffer.getvalue()


def python_files(version: str) -> dict[str, str]:
    """The mock Python runs this interpreter, with mock_backend.py in the place of setuptools."""
    series = ".".join(version.split(".")[:2])
    program = f'#!/bin/sh\nPYTHONPATH="${{0%/bin/*}}/mock" exec {shlex.quote(sys.executable)} -S "$@"\n'
    backend = Path(__file__).with_name("mock_backend.py").read_text()
    return {f"bin/python{series}": program, "mock/setuptools/build_meta.py": backend}


def conda_package(name: str, record: Json) -> bytes:
    files = python_files(record["version"]) if record["name"] == "python" else {}
    info = {"info/index.json": json.dumps(record), "info/files": "\n".join(files)}
    if name.endswith(".tar.bz2"):
        return bz2.compress(make_tar(info | files))
    parts = {"info-mock.tar.zst": info, "pkg-mock.tar.zst": files}
    return make_zip({part: zstandard.compress(make_tar(members)) for part, members in parts.items()})


def wheel(name: str, metadata: str) -> bytes:
    info = "-".join(name.split("-")[:2]) + ".dist-info"
    files = {f"{info}/METADATA": metadata, f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: mock of {name}\n"}
    return make_zip(files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in files)})


def sdist(name: str, members: Mapping[str, str]) -> bytes:
    top = name.removesuffix(".tar.gz")
    return gzip.compress(make_tar({f"{top}/{path}": text for path, text in members.items()}), mtime=0)
